import { PROVIDER_NAMES, PROVIDER_NOTES, PROVIDER_OPERATIONS, SETTING_NAMES } from '@/server/rules/providers/names';
import type { Activation, Configured, ProviderStatus, StatusView } from '@/server/services/providers/schemas';
import { command, wrongUsage, type Command, type Invocation } from '../../command';
import { facts, lines, paint, printable, problemLine, table } from '../../format';
import { textArgument } from '../../input';
import { askSecret } from '../../prompt';

export const RESTART_NOTE = 'Restart Hermes, and its gateway, for this to take effect.';

const loadActivation = () => import('@/server/services/providers/activate-provider');
const loadConfiguring = () => import('@/server/services/providers/configure-provider');
const schemas = () => import('@/server/services/providers/schemas');

const WARNINGS = {
  not_installed: (name: string, memdesk: string) =>
    `Hermes cannot load it yet. Run "${memdesk} plugins install ${name}".`,
  not_configured: (name: string, memdesk: string) => `It is not set up yet. See "${memdesk} providers status ${name}".`,
};

export function registerProviderSetup(providers: Command): void {
  command(providers, 'status', "show all eight providers, or one provider's settings")
    .choice('[provider]', 'show this one in full', PROVIDER_NAMES)
    .option('--check', 'contact them to see whether they answer')
    .examples('status --check', 'status mem0')
    .run<{ check?: boolean }>(async ({ ctx, options, profile, print }, name?: string) => {
      const { readProviderStatus } = await import('@/server/services/providers/provider-status');
      const status = await readProviderStatus(ctx, { profile, check: options.check, only: name });
      print(status, name ? ({ providers }) => lines(providers.map(renderProvider)) : renderStatus);
    });

  command(providers, 'activate <provider>', 'make a provider the active one')
    .examples('activate holographic')
    .run(async ({ ctx, profile, print }, provider: string) => {
      print(await (await loadActivation()).activateProvider(ctx, { profile, provider }), renderActivation);
    });

  command(providers, 'off', 'use the built-in memory alone; the provider keeps what it holds').run(
    async ({ ctx, profile, print }) => {
      print(await (await loadActivation()).deactivateProvider(ctx, { profile }), renderActivation);
    },
  );

  command(providers, 'set', 'set a key, endpoint or scope where Hermes will find it')
    .argument('<provider>')
    .choice('<setting>', 'which one', SETTING_NAMES)
    .argument('[value]', 'a key is asked for, or read from standard input, so that it stays out of your history')
    .option('--with-key', 'also set the key, as a new endpoint requires')
    .examples('set mem0 key', 'set openviking endpoint http://127.0.0.1:1933')
    .run(setValue);

  command(providers, 'remove-key', 'blank the key in the place that it now comes from')
    .argument('<provider>')
    .examples('remove-key mem0')
    .run(async ({ ctx, profile, parse, print }, provider: string) => {
      const { configureProvider } = await loadConfiguring();
      const input = await parse((await schemas()).configureInput, { profile, provider, values: {}, removeKey: true });
      print(await configureProvider(ctx, input), renderConfigured);
    });
}

async function setValue(invocation: Invocation<{ withKey?: boolean }>, provider: string, name: string, value?: string) {
  const { ctx, options, profile, parse, print } = invocation;
  if (name === 'key' && value !== undefined && value !== '-') {
    throw wrongUsage('A key on the command line stays in your history. Leave it out, or pipe it in.');
  }
  const { openProvider } = await import('@/server/services/providers/open-provider');
  const { configureProvider, placeOf } = await loadConfiguring();
  const withKey = name === 'key' || options.withKey;
  // Nobody should type a key only to hear that there is no place for it.
  if (withKey) placeOf(openProvider(ctx, { profile, provider }), 'key');
  const values = {
    ...(name !== 'key' && { [name]: await textArgument(value) }),
    ...(withKey && { key: await askSecret('Key:') }),
  };
  const input = await parse((await schemas()).configureInput, { profile, provider, values });
  print(await configureProvider(ctx, input), renderConfigured);
}

function renderConfigured({ status, restartNeeded }: Configured): string {
  return lines(renderSettings(status), restartNeeded && RESTART_NOTE);
}

function renderStatus({ profile, active, inUse, usedByHermes, providers, problem }: StatusView, memdesk: string) {
  const rows = providers.map((one) => [
    one.active ? '*' : '',
    one.name,
    pluginState(one),
    one.configured ? 'yes' : `no${one.missing.map((name) => ` (${name})`).join('')}`,
    reachability(one),
    one.leavesMachine,
  ]);
  const chosen = providers.find((one) => one.active);
  return lines(
    table(['', 'PROVIDER', 'PLUGIN', 'CONFIGURED', 'REACHABLE', 'DATA LEAVES'], rows),
    '',
    problemLine(problem),
    providers.map((one) => problemLine(one.problem)),
    !active &&
      `No provider is active in '${profile}'.${inUse ? ' Hermes does not use it, so Holographic serves it.' : ''}`,
    active && !inUse && `'${printable(active)}' is active, and memdesk has no adapter for it.`,
    chosen && usedByHermes && !chosen.installed && paint('yellow', WARNINGS.not_installed(chosen.name, memdesk)),
    paint('dim', "Supermemory, RetainDB and the other vendors' clouds were tested on stand-ins only."),
  );
}

function renderProvider(status: ProviderStatus): string {
  const { title, active, capabilities, notes, testedLive, problem } = status;
  const operations = (can: boolean) =>
    PROVIDER_OPERATIONS.filter((name) => capabilities[name] === can).join(', ') || '-';
  return lines(
    paint('bold', `${title}${active ? ' (active)' : ''}`),
    facts({
      plugin: pluginState(status),
      reachable: reachability(status),
      'data leaves': status.leavesMachine,
      can: operations(true),
      cannot: operations(false),
    }),
    '',
    renderSettings(status),
    '',
    problemLine(problem),
    notes.map((note) => PROVIDER_NOTES[note]),
    !testedLive && 'This adapter has not run against the live service.',
  );
}

function renderSettings({ settings }: ProviderStatus): string {
  const rows = settings.map(({ name, value, isSet, source = '' }) => [
    name,
    printable(value ?? (isSet ? '(set)' : '(not set)')),
    printable(source),
  ]);
  return table(['SETTING', 'VALUE', 'FROM'], rows);
}

function renderActivation({ active, previous, warnings, restartNeeded }: Activation, memdesk: string): string {
  const kept = previous && previous !== active ? ` ${printable(previous)} keeps what it holds.` : '';
  return lines(
    `${active ? `${printable(active)} is active.` : 'No provider is active.'}${kept}`,
    warnings.map((warning) => paint('yellow', WARNINGS[warning](active ?? '', memdesk))),
    restartNeeded && RESTART_NOTE,
  );
}

export function pluginState(plugin: Pick<ProviderStatus, 'bundled' | 'installed' | 'disabled' | 'version'>): string {
  if (!plugin.installed) return 'not installed';
  const state = [plugin.bundled ? 'bundled' : 'installed', plugin.version, plugin.disabled && '(disabled)'];
  return printable(state.filter(Boolean).join(' '));
}

function reachability({ reachable }: ProviderStatus): string {
  if (reachable === null) return 'not checked';
  return reachable ? 'yes' : 'no';
}
