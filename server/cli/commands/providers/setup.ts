import { Argument, type Command } from 'commander';
import { AppError } from '@/server/rules/errors';
import { PROVIDER_NAMES, PROVIDER_NOTES, PROVIDER_OPERATIONS, SETTING_NAMES } from '@/server/rules/providers/names';
import type { Activation, Configured, ProviderStatus, StatusView } from '@/server/services/providers/schemas';
import { paint, printable, table } from '../../format';
import { examples } from '../../help';
import { textArgument } from '../../input';
import { action } from '../../invocation';
import { askSecret } from '../../prompt';
import { commandPrefix } from '../../suggest';

export const RESTART_NOTE = 'Restart Hermes, and its gateway, for this to take effect.';

const WARNINGS = {
  not_installed: (name: string, memdesk: string) =>
    `Hermes cannot load it yet. Run "${memdesk} plugins install ${name}".`,
  not_configured: (name: string, memdesk: string) => `It is not set up yet. See "${memdesk} providers status ${name}".`,
};

export function registerProviderSetup(providers: Command): void {
  providers
    .command('status')
    .description("show all eight providers, or one provider's settings")
    .addArgument(new Argument('[provider]', 'show this one in full').choices(PROVIDER_NAMES))
    .option('--check', 'contact them to see whether they answer')
    .addHelpText('after', examples(['memdesk providers status --check', 'memdesk providers status mem0']))
    .action(
      action<{ check?: boolean }>(async ({ ctx, options, args: [name], profile, print }) => {
        const { readProviderStatus } = await import('@/server/services/providers/provider-status');
        const status = await readProviderStatus(ctx, { profile: profile(), check: options.check, only: name });
        print(status, () =>
          name ? status.providers.map(renderProvider).join('\n') : renderStatus(status, commandPrefix(options)),
        );
      }),
    );

  providers
    .command('activate <provider>')
    .description('make a provider the active one')
    .addHelpText('after', examples(['memdesk providers activate holographic']))
    .action(
      action(async ({ ctx, options, args: [provider = ''], profile, print }) => {
        const { activateProvider } = await import('@/server/services/providers/activate-provider');
        print(await activateProvider(ctx, { profile: profile(), provider }), (result) =>
          renderActivation(result, commandPrefix(options)),
        );
      }),
    );

  providers
    .command('off')
    .description('use the built-in memory alone; the provider keeps what it holds')
    .action(
      action(async ({ ctx, options, profile, print }) => {
        const { deactivateProvider } = await import('@/server/services/providers/activate-provider');
        print(await deactivateProvider(ctx, { profile: profile() }), (result) =>
          renderActivation(result, commandPrefix(options)),
        );
      }),
    );

  providers
    .command('set')
    .description('set a key, endpoint or scope where Hermes will find it')
    .argument('<provider>')
    .addArgument(new Argument('<setting>', 'which one').choices(SETTING_NAMES))
    .argument('[value]', 'a key is asked for, or read from standard input, so that it stays out of your history')
    .option('--with-key', 'also set the key, as a new endpoint requires')
    .addHelpText(
      'after',
      examples(['memdesk providers set mem0 key', 'memdesk providers set openviking endpoint http://127.0.0.1:1933']),
    )
    .action(
      action<{ withKey?: boolean }>(
        async ({ ctx, options, args: [provider, name = '', value], profile, parse, print }) => {
          if (name === 'key' && value !== undefined && value !== '-') {
            throw new AppError(
              'invalid_input',
              'A key on the command line stays in your history. Leave it out, or pipe it in.',
            );
          }
          const { openProvider } = await import('@/server/services/providers/open-provider');
          const { configureProvider, placeOf } = await import('@/server/services/providers/configure-provider');
          const { configureInput } = await import('@/server/services/providers/schemas');
          // Nobody should type a key only to hear that there is no place for it.
          if (name === 'key' || options.withKey) placeOf(openProvider(ctx, { profile: profile(), provider }), 'key');
          const values = {
            ...(name !== 'key' && { [name]: await textArgument(value) }),
            ...((name === 'key' || options.withKey) && { key: await askSecret('Key:') }),
          };
          const input = await parse(configureInput, { profile: profile(), provider, values });
          print(await configureProvider(ctx, input), renderConfigured);
        },
      ),
    );

  providers
    .command('remove-key')
    .description('blank the key in the place that it now comes from')
    .argument('<provider>')
    .addHelpText('after', examples(['memdesk providers remove-key mem0']))
    .action(
      action(async ({ ctx, args: [provider], profile, parse, print }) => {
        const { configureProvider } = await import('@/server/services/providers/configure-provider');
        const { configureInput } = await import('@/server/services/providers/schemas');
        const input = await parse(configureInput, { profile: profile(), provider, values: {}, removeKey: true });
        print(await configureProvider(ctx, input), renderConfigured);
      }),
    );
}

function renderConfigured({ status, restartNeeded }: Configured): string {
  return [renderSettings(status), ...(restartNeeded ? [RESTART_NOTE] : [])].join('\n');
}

function renderStatus(
  { profile, active, inUse, usedByHermes, providers, problem }: StatusView,
  memdesk: string,
): string {
  const rows = providers.map((one) => [
    one.active ? '*' : '',
    one.name,
    pluginState(one),
    one.configured ? 'yes' : `no${one.missing.map((name) => ` (${name})`).join('')}`,
    reachability(one),
    one.leavesMachine,
  ]);
  const chosen = providers.find((one) => one.active);
  return [
    table(['', 'PROVIDER', 'PLUGIN', 'CONFIGURED', 'REACHABLE', 'DATA LEAVES'], rows),
    '',
    problem && paint('red', printable(problem.message)),
    ...providers.map((one) => one.problem && paint('red', printable(one.problem.message))),
    !active &&
      `No provider is active in '${profile}'.${inUse ? ' Hermes does not use it, so Holographic serves it.' : ''}`,
    active && !inUse && `'${printable(active)}' is active, and memdesk has no adapter for it.`,
    chosen && usedByHermes && !chosen.installed && paint('yellow', WARNINGS.not_installed(chosen.name, memdesk)),
    paint('dim', "Supermemory, RetainDB and the other vendors' clouds were tested on stand-ins only."),
  ]
    .filter((line) => typeof line === 'string')
    .join('\n');
}

function renderProvider(status: ProviderStatus): string {
  const { title, active, capabilities, notes, testedLive, problem } = status;
  const operations = (can: boolean) =>
    PROVIDER_OPERATIONS.filter((name) => capabilities[name] === can).join(', ') || '-';
  const facts = [
    ['plugin', pluginState(status)],
    ['reachable', reachability(status)],
    ['data leaves', status.leavesMachine],
    ['can', operations(true)],
    ['cannot', operations(false)],
  ];
  return [
    paint('bold', `${title}${active ? ' (active)' : ''}`),
    table([], facts),
    '',
    renderSettings(status),
    '',
    ...(problem ? [paint('red', printable(problem.message))] : []),
    ...notes.map((note) => PROVIDER_NOTES[note]),
    ...(testedLive ? [] : ['This adapter has not run against the live service.']),
  ].join('\n');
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
  return [
    `${active ? `${printable(active)} is active.` : 'No provider is active.'}${kept}`,
    ...warnings.map((warning) => paint('yellow', WARNINGS[warning](active ?? '', memdesk))),
    ...(restartNeeded ? [RESTART_NOTE] : []),
  ].join('\n');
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
