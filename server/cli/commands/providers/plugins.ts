import { fromProblem } from '@/server/rules/errors';
import type { InstallPlan, InstallResult, PluginList } from '@/server/services/providers/plugins/schemas';
import { killGroup } from '@/server/system/run-process';
import { command, type Command } from '../../command';
import { facts, formatTime, lines, note, oneLine, paint, paragraphs, printable, table } from '../../format';
import { confirm, hasTerminal } from '../../prompt';
import { pluginState, RESTART_NOTE } from './setup';

export function registerPlugins(program: Command): void {
  const plugins = command(program, 'plugins', "list and install Hermes's memory plugins").examples(
    'plugins list',
    'plugins show honcho',
    'plugins install honcho',
  );

  command(plugins, 'list', 'list the memory plugins, with * on the active one').run(async ({ ctx, profile, print }) => {
    const { listPlugins } = await import('@/server/services/providers/plugins/list-plugins');
    const list = listPlugins(ctx, { profile });
    for (const skipped of list.catalog.skipped) note(`Skipped an invalid catalog entry: ${printable(skipped)}`);
    print(list, renderList);
  });

  command(plugins, 'show <name>', "print a plugin's catalog entry and disclosure")
    .examples('show honcho')
    .run(async ({ ctx, profile, print }, name: string) => {
      const { planInstall } = await import('@/server/services/providers/plugins/plan-install');
      const plan = planInstall(ctx, { profile, name: name.trim().toLowerCase() });
      if (!plan.entry && plan.state === 'absent' && plan.blocker) throw fromProblem(plan.blocker);
      print(plan, renderPlan);
    });

  command(plugins, 'install <name>', 'show the disclosure, install through Hermes, verify, and activate')
    .option('--no-activate', 'leave the active provider as it is')
    .option('--force', 'install again over an installed copy')
    .yes('do not ask at a terminal')
    .installDir()
    .examples('install honcho', 'install mem0 --no-activate')
    .run(async ({ ctx, options, profile, parse, print }, name: string) => {
      const { checkedPlan, installPlugin, needsHermes } =
        await import('@/server/services/providers/plugins/install-plugin');
      const { installInput } = await import('@/server/services/providers/plugins/schemas');
      const input = await parse(installInput, { ...options, profile, name });
      const plan = checkedPlan(ctx, input);
      const runs = needsHermes(plan, input);
      const switches = input.activate && !plan.active;
      if (runs) note(renderPlan(plan));
      if (switches) note(renderSwitch(plan));
      // With no terminal to ask at, naming the plugin is the consent, as it is for Hermes's own command.
      const asks = (runs || switches) && !options.yes && hasTerminal();
      if (asks && !(await confirm(runs ? 'Install it?' : 'Activate it?'))) {
        process.exitCode = 1;
        return print({ outcome: 'cancelled' }, () => (runs ? 'Nothing was installed.' : 'Nothing was changed.'));
      }
      const watcher = { onLine: (line: string) => note(printable(line)), onSpawn: passOnInterrupts };
      const agreed = { ...input, sha: plan.entry?.sha, replaces: plan.replaces ?? null };
      print(await installPlugin(ctx, agreed, watcher), renderResult);
    });
}

/** The installer runs in a session of its own, which Ctrl-C does not reach. */
function passOnInterrupts(pid: number): void {
  for (const signal of ['SIGINT', 'SIGTERM'] as const) process.once(signal, () => killGroup(pid, signal));
}

function renderList({ plugins, catalog }: PluginList): string {
  const inCatalog = ({ removed, inCatalog, catalogVersion }: PluginList['plugins'][number]) => {
    if (removed !== undefined) return oneLine(`removed: ${removed}`, 60);
    return inCatalog ? oneLine(catalogVersion ?? 'listed', 20) : '-';
  };
  const rows = plugins.map((one) => [one.active ? '*' : '', printable(one.name), pluginState(one), inCatalog(one)]);
  const source =
    catalog.path && catalog.updatedAt
      ? `Catalog: ${printable(catalog.path)}, from ${formatTime(catalog.updatedAt)}`
      : 'No plugin catalog was found.';
  return `${table(['', 'NAME', 'STATE', 'CATALOG'], rows)}\n\n${paint('dim', source)}`;
}

function renderPlan({ name, state, entry }: InstallPlan): string {
  if (!entry) return `${printable(name)} is ${state}, and is not in the catalog.`;
  const { repo, subdir, sha, version, tier, maintainer, description, disclosure, knownIssues, requiresEnv } = entry;
  const plan = paragraphs(
    facts({ repo, subdir, commit: sha, version, tier, maintainer, needs: requiresEnv.join(', ') }),
    description,
    knownIssues.map((issue) => `Known issue: ${issue}`),
    !disclosure && 'This entry has no disclosure, so it does not say what leaves this machine.',
  );
  return printable(plan);
}

function renderSwitch({ name, replaces }: InstallPlan): string {
  const instead = replaces ? `, in place of ${replaces}` : '';
  return printable(`This makes ${name} the active provider${instead}. To leave that as it is, add --no-activate.`);
}

function renderResult(result: InstallResult): string {
  const { name, outcome, directory, revision, atPin, active, replaced, restartNeeded } = result;
  const what = { installed: 'was installed', already_installed: 'is installed already', bundled: 'comes with Hermes' };
  const offPin = `Its commit is ${revision ?? 'not recorded'}, not the one shown above. Hermes may have fetched a newer catalog.`;
  return printable(
    lines(
      `${name} ${what[outcome]}, in ${directory}${active ? ', and is active' : ''}.`,
      replaced && `It took the place of ${replaced}, which keeps what it holds.`,
      !active && 'The active provider is as it was.',
      outcome === 'installed' && !atPin && offPin,
      restartNeeded && RESTART_NOTE,
    ),
  );
}
