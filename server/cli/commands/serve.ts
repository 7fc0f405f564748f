import type { Command } from 'commander';
import { AppError } from '@/server/rules/errors';
import { resolveUserPath } from '@/server/system/environment';
import { paint } from '../format';
import { examples } from '../help';
import { note, type GlobalOptions } from '../invocation';
import { DEFAULT_PORT, parsePort } from '../options';

interface ServeOptions extends GlobalOptions {
  port: number;
  open: boolean;
  demo?: boolean;
  installDir?: string;
}

export function registerServe(program: Command): void {
  program
    .command('serve', { isDefault: true })
    .description('open the dashboard and the REST API (the default command)')
    .option('--port <number>', 'the port on 127.0.0.1, or 0 for any free one', parsePort, DEFAULT_PORT)
    .option('--open', 'open the browser', true)
    .option('--no-open', 'do not open the browser')
    .option('--demo', 'open a made-up home to try things on')
    .option('--install-dir <dir>', "Hermes's checkout, when it is outside the home")
    .allowExcessArguments()
    .addHelpText('after', examples(['memdesk serve --demo', 'memdesk serve --home ~/.hermes --port 4800 --no-open']))
    .action((_options, command: Command) => serve(command.optsWithGlobals<ServeOptions>(), command.args));
}

async function serve(options: ServeOptions, [unknownCommand]: string[]): Promise<void> {
  if (unknownCommand !== undefined) {
    throw new AppError('invalid_input', `Unknown command '${unknownCommand}'. Run "memdesk --help" for the list.`);
  }
  const [{ Workspace }, { startServer }, { openBrowser }] = await Promise.all([
    import('@/server/services/home/workspace'),
    import('@/server/api/http-server'),
    import('../open-browser'),
  ]);
  const install = options.installDir && { MEMDESK_INSTALL_DIR: resolveUserPath(options.installDir, process.env) };
  const workspace = await Workspace.open(options, { ...process.env, ...install });
  const server = await startServer(workspace, options.port).catch(async (error: unknown) => {
    await workspace.close();
    throw error;
  });
  workspace.watch();
  // On a machine with much memory, V8 lets garbage pile up to several times the live heap before it collects.
  // --optimize-for-size would save more, but slows a large search by half.
  (await import('node:v8')).setFlagsFromString('--heap-growing-percent=25');
  for (const signal of ['SIGINT', 'SIGTERM']) {
    process.once(
      signal,
      () =>
        void server
          .close()
          .then(() => workspace.close())
          .finally(() => process.exit(0)),
    );
  }

  const { path, demo } = workspace.describe();
  const url = `${server.origin}/?token=${encodeURIComponent(workspace.ownerToken)}`;
  note(demo ? 'memdesk is showing a demo home. Nothing in it is real.' : `memdesk is serving ${path}`);
  process.stdout.write(`${options.json ? JSON.stringify({ url, home: path, demo }) : paint('bold', url)}\n`);
  note('Press Ctrl-C to stop.');
  if (options.open) openBrowser(url);
}
