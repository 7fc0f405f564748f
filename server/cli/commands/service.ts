import type { Desk } from '@/server/services/access/desk';
import type { ServiceStatus } from '@/server/services/service/schemas';
import { command, type Command, type Invocation } from '../command';
import { lines, note, printable } from '../format';
import { addListenOptions, listeningOf, type ListenOptions } from '../listen-options';

const loadService = () => import('@/server/services/service/service');

export function registerService(program: Command): void {
  const service = command(program, 'service', 'keep memdesk running, as a systemd user unit or a launchd agent');

  addListenOptions(command(service, 'install', 'start it now and at each login; run it again to change the options'))
    .option('--print', 'only show the unit')
    .examples('install --print', 'install --allow-host desk.example.ts.net')
    .run<ListenOptions & { print?: boolean }>(async (invocation) => {
      const { ctx, options, print } = invocation;
      const { draftUnit, installService } = await loadService();
      const home = options.profile === undefined ? ctx.home : { ...ctx.home, pinnedProfile: invocation.profile };
      if (options.print) return print(draftUnit(ctx, home, listeningOf(options)), ({ unit }) => unit.trimEnd());
      print(await installService(ctx, home, listeningOf(options)), describe);
      if (ctx.env.MEMDESK_TOKEN)
        note(`MEMDESK_TOKEN is not copied into the unit. The service uses the token in ${ctx.dataDirectory}.`);
    });

  command(service, 'status', 'say whether it is installed and running')
    .option('--print', 'show the installed unit')
    .examples('status --json')
    .runOnDesk<{ print?: boolean }>(async ({ desk, options, print }) => {
      if (options.print) return printInstalled(desk, print);
      print(await (await loadService()).inspectService(desk), describe);
    });

  command(service, 'uninstall', "stop it and remove the unit; memdesk's data stays")
    .option('--print', 'only show the unit that would be removed')
    .examples('uninstall')
    .runOnDesk<{ print?: boolean }>(async ({ desk, options, print }) => {
      if (options.print) return printInstalled(desk, print);
      print(await (await loadService()).uninstallService(desk), describe);
    });
}

async function printInstalled(desk: Desk, print: Invocation['print']): Promise<void> {
  const installed = (await loadService()).installedUnit(desk);
  print(installed, ({ path, unit }) => printable(unit?.trimEnd() ?? `There is no unit at ${path}.`));
}

function describe({ state, installed, path, pid, url, logs, lingerCommand }: ServiceStatus): string {
  const summary = {
    running: `The service is running at ${url} (pid ${pid}). Run "memdesk" to open it.`,
    waiting: 'The service is waiting for its port. It takes over when the memdesk in your terminal stops.',
    stopped:
      'The service is installed, but not running. If Node or memdesk has moved, run "memdesk service install" again.',
    not_installed: 'The service is not installed.',
    unsupported: 'This system has neither systemd nor launchd.',
  }[state];
  return lines(
    summary,
    installed && [`Unit: ${path}`, `Logs: ${logs}`],
    lingerCommand && `It stops when you log out. To keep it running, and start it at boot, run: ${lingerCommand}`,
  );
}
