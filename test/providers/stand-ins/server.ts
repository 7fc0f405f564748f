import { once } from 'node:events';
import http from 'node:http';
import type { AddressInfo } from 'node:net';
import { text as readAll } from 'node:stream/consumers';

export const KEY = 'k3y-of-the-stand-in';
export const WHEN = '2026-03-04T05:06:07Z';

export interface Row {
  id: string;
  /** The workspace, bank, user or whatever else keeps one agent's memories from another's. */
  scope: string;
  text: string;
  [extra: string]: unknown;
}

export interface Seen {
  method: string;
  path: string;
  query: Record<string, string>;
  headers: http.IncomingHttpHeaders;
  // eslint-disable-next-line @typescript-eslint/no-explicit-any
  body: any;
}

export class Reply {
  constructor(
    readonly status: number,
    readonly body?: unknown,
    readonly headers: Record<string, string> = {},
  ) {}
}

/** What a stand-in holds, newest first. */
export class Shelf {
  rows: Row[] = [];
  private count = 0;

  add(scope: string, text: string, extra: object = {}): Row {
    const row = { id: `m${++this.count}`, scope, text, ...extra };
    this.rows.unshift(row);
    return row;
  }

  in(scope: string): Row[] {
    return this.rows.filter((row) => row.scope === scope);
  }

  /** Shared words stand in for the vendors' ranking. */
  matching(scope: string, query = '', limit = 10): Row[] {
    const words = query
      .toLowerCase()
      .split(/\s+/)
      .filter((word) => word.length > 1);
    return this.in(scope)
      .filter(({ text }) => words.some((word) => text.toLowerCase().includes(word)))
      .slice(0, limit);
  }

  remove(test: (row: Row) => boolean): number {
    const before = this.rows.length;
    this.rows = this.rows.filter((row) => !test(row));
    return before - this.rows.length;
  }
}

export interface Api {
  accepts(request: Seen): boolean;
  /** By "METHOD /path", in which `*` is one segment. Segments are passed after the request. */
  routes: Record<string, (request: Seen, ...segments: string[]) => unknown>;
}

/** Takes over a request by returning a reply, or "hang" or "drop". `answer` gives the usual one, with its effects. */
export type Fault = (request: Seen, answer: () => Reply) => Reply | 'hang' | 'drop' | undefined;

export const NOT_FOUND = new Reply(404, { detail: 'Not found' });
export const hasBearer = ({ headers }: Seen) => headers.authorization === `Bearer ${KEY}`;

export function slice<Item>(items: Item[], page: unknown, size: number) {
  const number = Number(page ?? 1);
  return { number, items: items.slice((number - 1) * size, number * size), pages: Math.ceil(items.length / size) };
}

/** Serves an API on a free loopback port. */
export async function startStandIn(makeApi: (shelf: Shelf) => Api) {
  const shelf = new Shelf();
  const api = makeApi(shelf);
  const requests: Seen[] = [];
  let fault: Fault | undefined;

  function answer(request: Seen): Reply {
    if (!api.accepts(request)) return new Reply(401, { detail: 'Invalid API key' });
    for (const [route, handle] of Object.entries(api.routes)) {
      const match = new RegExp(`^${route.replaceAll('*', '([^/]+)')}$`).exec(`${request.method} ${request.path}`);
      if (!match) continue;
      const result = handle(request, ...match.slice(1).map(decodeURIComponent));
      return result instanceof Reply ? result : new Reply(200, result);
    }
    return NOT_FOUND;
  }

  const server = http.createServer(async (incoming, outgoing) => {
    const url = new URL(incoming.url ?? '', 'http://stand-in');
    const body: unknown = JSON.parse((await readAll(incoming)) || '{}');
    const query = Object.fromEntries(url.searchParams);
    const request = { method: incoming.method ?? '', path: url.pathname, query, headers: incoming.headers, body };
    requests.push(request);
    const reply = fault?.(request, () => answer(request)) ?? answer(request);
    if (reply === 'hang') return;
    if (reply === 'drop') return void outgoing.destroy();
    outgoing.writeHead(reply.status, { 'Content-Type': 'application/json', ...reply.headers });
    outgoing.end(typeof reply.body === 'string' ? reply.body : JSON.stringify(reply.body));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    shelf,
    requests,
    failWith: (next?: Fault) => void (fault = next),
    async close() {
      server.closeAllConnections();
      await new Promise((resolve) => server.close(resolve));
    },
  };
}
