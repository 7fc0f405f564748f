import { InvalidArgumentError, type Command } from 'commander';
import { printable } from '../../format';
import { examples } from '../../help';
import { note } from '../../invocation';
import { hasTerminal } from '../../prompt';
import { withScope } from '../../suggest';
import { installAction, installDirOption, progress, requireConsent, yesOption } from './update-shared';

const loadOffer = () => import('./config-offer');

interface MigrateOptions {
  set?: Record<string, string>;
  skip?: string[];
}

export function registerConfig(program: Command): void {
  const config = program
    .command('config')
    .description("compare a profile's config with Hermes's defaults, and migrate it")
    .addOption(installDirOption())
    .addHelpText(
      'after',
      examples([
        'memdesk config check',
        'memdesk config migrate',
        'memdesk config migrate --yes --set agent.max_turns=120',
      ]),
    );

  config
    .command('check')
    .description('show the version gap, and the new, skipped, changed and overridden options')
    .action(
      installAction(async ({ ctx, options, profile, print }) => {
        const { checkConfig } = await import('@/server/services/install/config/check-config');
        const { renderConfigReport } = await loadOffer();
        print(await checkConfig(ctx, { profile: profile() }), (report) =>
          withScope(renderConfigReport(report), options),
        );
      }),
    );

  config
    .command('migrate')
    .description("back up, run Hermes's migration, show the diff, and offer the new and skipped options")
    .option('--set <key=value>', 'set an option without being asked; may be repeated', addAssignment)
    .option('--skip <key>', 'skip a new option; may be repeated', (key: string, keys: string[] = []) => [...keys, key])
    .addOption(yesOption())
    .addHelpText(
      'after',
      examples(['memdesk config migrate', 'memdesk config migrate --yes --set agent.max_turns=120']),
    )
    .action(
      installAction<MigrateOptions>(async (invocation) => {
        const { ctx, options, parse, print } = invocation;
        const [{ checkConfig }, { migrateConfig }, { checkChoices, chooseOptions }, { optionsInput }, offer] =
          await Promise.all([
            import('@/server/services/install/config/check-config'),
            import('@/server/services/install/config/migrate-config'),
            import('@/server/services/install/config/choose-options'),
            import('@/server/services/install/config/schemas'),
            loadOffer(),
          ]);
        const choices = await parse(optionsInput, { ...options, profile: invocation.profile() });
        const hasChosen = options.set !== undefined || options.skip !== undefined;
        if (hasChosen) await checkChoices(ctx, choices);
        if ((await checkConfig(ctx, choices)).behind !== false) {
          await requireConsent(options, `Migrate the config of ${choices.profile}?`);
          progress("Making a restore point, and running Hermes's migration…");
        }
        const report = await migrateConfig(ctx, choices);
        const config = hasChosen ? await chooseOptions(ctx, choices) : report.config;
        print({ ...report, config }, (shown) => withScope(offer.renderMigration(shown), options));
        if (options.set) note(`Set in config.yaml: ${printable(Object.keys(options.set).join(', '))}.`);
        if (hasTerminal() && !hasChosen && !options.yes && !options.json)
          await offer.offerOptions(ctx, config.profile, [...config.new, ...config.skipped]);
      }),
    );
}

function addAssignment(text: string, values: Record<string, string> = {}): Record<string, string> {
  const at = text.indexOf('=');
  if (at < 1) throw new InvalidArgumentError('It must be KEY=VALUE.');
  return { ...values, [text.slice(0, at)]: text.slice(at + 1) };
}
