// Next bundles its routes apart from the CLI. They reach the one copy of the services through this slot,
// so that there is a single watcher, database connection and error class in the process.

export type ApiHandler = (request: Request) => Promise<Response>;

const SLOT = Symbol.for('memdesk.api');
const slots = globalThis as { [SLOT]?: ApiHandler };

export function provideApi(handler: ApiHandler): void {
  slots[SLOT] = handler;
}

export function forwardToApi(request: Request): Promise<Response> {
  const handler = slots[SLOT];
  if (!handler) throw new Error('The API is not running. Start the server with "memdesk serve".');
  return handler(request);
}
