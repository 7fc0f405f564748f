import type { Command } from 'commander';
import type { Desk } from '@/server/services/access/desk';
import type { ServiceStatus } from '@/server/services/service/schemas';
import { printable } from '../format';
import { examples } from '../help';
import { action, deskAction, note, type Invocation } from '../invocation';
import { addListenOptions, listeningOf, type ListenOptions } from '../listen-options';

const loadService = () => import('@/server/services/service/service');

export function registerService(program: Command): void {
  const service = program
    .command('service')
    .description('keep memdesk running, as a systemd user unit or a launchd agent');

  addListenOptions(service.command('install'))
    .description('start it now and at each login; run it again to change the options')
    .option('--print', 'only show the unit')
    .addHelpText(
      'after',
      examples(['memdesk service install --print', 'memdesk service install --allow-host desk.example.ts.net']),
    )
    .action(
      action<ListenOptions & { print?: boolean }>(async ({ ctx, options, profile, print }) => {
        const { draftUnit, installService } = await loadService();
        const desk = {
          ...ctx,
          env: { ...ctx.env, ...(options.installDir && { MEMDESK_INSTALL_DIR: options.installDir }) },
        };
        const home = options.profile === undefined ? ctx.home : { ...ctx.home, pinnedProfile: profile() };
        if (options.print) return print(draftUnit(desk, home, listeningOf(options)), ({ unit }) => unit.trimEnd());
        print(await installService(desk, home, listeningOf(options)), describe);
        if (ctx.env.MEMDESK_TOKEN)
          note(`MEMDESK_TOKEN is not copied into the unit. The service uses the token in ${ctx.dataDirectory}.`);
      }),
    );

  service
    .command('status')
    .description('say whether it is installed and running')
    .option('--print', 'show the installed unit')
    .addHelpText('after', examples(['memdesk service status --json']))
    .action(
      deskAction<{ print?: boolean }>(async ({ desk, options, print }) => {
        if (options.print) return printInstalled(desk, print);
        print(await (await loadService()).inspectService(desk), describe);
      }),
    );

  service
    .command('uninstall')
    .description("stop it and remove the unit; memdesk's data stays")
    .option('--print', 'only show the unit that would be removed')
    .addHelpText('after', examples(['memdesk service uninstall']))
    .action(
      deskAction<{ print?: boolean }>(async ({ desk, options, print }) => {
        if (options.print) return printInstalled(desk, print);
        print(await (await loadService()).uninstallService(desk), describe);
      }),
    );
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
  return [
    summary,
    ...(installed ? [`Unit: ${path}`, `Logs: ${logs}`] : []),
    ...(lingerCommand
      ? [`It stops when you log out. To keep it running, and start it at boot, run: ${lingerCommand}`]
      : []),
  ].join('\n');
}
