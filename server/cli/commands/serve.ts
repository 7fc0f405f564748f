import fs from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { Option } from 'commander';
import { isLoopbackName } from '@/server/rules/access/reach';
import { AppError, hasCode } from '@/server/rules/errors';
import type { Workspace } from '@/server/services/home/workspace';
import type { Command, GlobalOptions } from '../command';
import { note, paint } from '../format';
import { addListenOptions, listeningOf, type ListenOptions } from '../listen-options';

interface ServeOptions extends GlobalOptions, ListenOptions {
  open: boolean;
  demo?: boolean;
  /** The unit passes it. */
  service?: boolean;
}

const PORT_POLL_MS = 1000;

export function registerServe(program: Command): void {
  addListenOptions(program.command('serve', { isDefault: true }))
    .description('open the dashboard and the REST API, or the one that runs already (the default command)')
    .option('--open', 'open the browser', true)
    .option('--no-open', 'do not open the browser')
    .option('--demo', 'open a made-up home to try things on')
    .addOption(new Option('--service').hideHelp())
    .allowExcessArguments()
    .examples('serve --demo', 'serve --home ~/.hermes --port 4800 --no-open', 'serve --allow-host desk.example.ts.net')
    .action((_options, command: Command) => serve(command.optsWithGlobals<ServeOptions>(), command.args));
}

async function serve(options: ServeOptions, [unknownCommand]: string[]): Promise<void> {
  if (unknownCommand !== undefined) {
    throw new AppError('invalid_input', `Unknown command '${unknownCommand}'. Run "memdesk --help" for the list.`);
  }
  const { Workspace } = await import('@/server/services/home/workspace');
  const { findTwin } = await import('@/server/services/home/find-twin');
  const install = options.installDir && { MEMDESK_INSTALL_DIR: options.installDir };
  const env = { ...process.env, ...install };
  const workspace = await Workspace.open(options, env).catch((error: unknown) => {
    // The unit outlives the name of its profile, and would otherwise fail at each start.
    if (!options.service || !hasCode(error, 'profile_not_found')) throw error;
    note(`${error.message} Until the service is installed again, the page opens on Hermes's active profile.`);
    return Workspace.open({ ...options, profile: undefined }, env);
  });
  const { path, demo } = workspace.describe();
  const twin = options.service ? undefined : await findTwin(workspace, options);
  if (twin) {
    await workspace.close();
    note(`memdesk is already serving ${demo ? 'the demo home' : path} (pid ${twin.process.pid}).`);
  } else {
    await start(workspace, options).catch(async (error: unknown) => {
      await workspace.close();
      throw error;
    });
    note(demo ? 'memdesk is showing a demo home. Nothing in it is real.' : `memdesk is serving ${path}`);
    warnOfOtherOwner(path);
  }

  const { origin, addresses } = twin ?? workspace.reach;
  // A service's output goes to a log, which is no place for the token.
  if (options.service) return note(`Listening on ${origin}`);
  const { pinnedProfile } = workspace.ctx.home;
  const url = `${origin}/?token=${encodeURIComponent(workspace.ownerToken)}${twin && pinnedProfile ? `&profile=${encodeURIComponent(pinnedProfile)}` : ''}`;
  const result = { url, home: path, demo, addresses, alreadyRunning: twin !== undefined };
  process.stdout.write(`${options.json ? JSON.stringify(result) : paint('bold', url)}\n`);
  if (addresses.length > 0)
    note(`From other devices: ${addresses.join(', ')}. Sign one in with "memdesk browsers pair".`);
  if (
    addresses
      .map((address) => new URL(address))
      .some((url) => url.protocol === 'http:' && !isLoopbackName(url.hostname))
  )
    note('Plain HTTP is not encrypted. Use it only over Tailscale, a VPN or a network that you trust.');
  if (!twin) note('Press Ctrl-C to stop.');
  if (options.open) (await import('../open-browser')).openBrowser(url);
}

/** Only root can give a file away, and Hermes in Docker has a user of its own. */
function warnOfOtherOwner(home: string): void {
  const [owner, own] = [fs.statSync(home).uid, process.getuid?.() ?? 0];
  if (own === 0 || own === owner) return;
  note(`That home belongs to user ${owner}, who may not be able to read files that user ${own} writes there.`);
  note('Before you change anything, run memdesk as that user or as root.');
}

async function start(workspace: Workspace, options: ServeOptions): Promise<void> {
  const { listServers, recordServer } = await import('@/server/services/access/running-servers');
  const { startServer } = await import('@/server/api/http-server');
  const listening = listeningOf(options);
  // The service takes over from a memdesk in a terminal when that one stops.
  while (options.service && listServers(workspace.desk).some((other) => other.listening.port === listening.port))
    await sleep(PORT_POLL_MS);
  const server = await startServer(workspace, listening);
  workspace.watch();
  (await import('@/server/system/keep-memory-small')).keepMemorySmall();
  const { origin, addresses } = workspace.reach;
  const { installDir, service: isService = false } = options;
  const forget = recordServer(workspace.desk, {
    listening: workspace.listening,
    origin,
    addresses,
    installDir,
    isService,
  });
  const stop = async () => {
    await server.close();
    forget();
    await workspace.close();
  };
  for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, () => void stop().finally(() => process.exit(0)));
}
