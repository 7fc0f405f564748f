import { InvalidArgumentError } from 'commander';
import { command, type Command } from '../../command';
import { note, printable } from '../../format';
import { progress } from '../../progress';
import { mayAsk, requireConsent } from '../../prompt';
import { withScope } from '../../suggest';

const loadOffer = () => import('./config-offer');

export function registerConfig(program: Command): void {
  const config = command(program, 'config', "compare a profile's config with Hermes's defaults, and migrate it")
    .installDir()
    .examples('config check', 'config migrate', 'config migrate --yes --set agent.max_turns=120');

  command(config, 'check', 'show the version gap, and the new, skipped, changed and overridden options').run(
    async ({ ctx, options, profile, print }) => {
      const { checkConfig } = await import('@/server/services/install/config/check-config');
      const { renderConfigReport } = await loadOffer();
      print(await checkConfig(ctx, { profile }), (report) => withScope(renderConfigReport(report), options));
    },
  );

  command(config, 'migrate', "back up, run Hermes's migration, show the diff, and offer the new and skipped options")
    .option('--set <key=value>', 'set an option without being asked; may be repeated', addAssignment)
    .option('--skip <key>', 'skip a new option; may be repeated', (key: string, keys: string[] = []) => [...keys, key])
    .yes()
    .examples('migrate', 'migrate --yes --set agent.max_turns=120')
    .run<{ set?: Record<string, string>; skip?: string[] }>(async ({ ctx, options, profile, parse, print }) => {
      const { checkConfig } = await import('@/server/services/install/config/check-config');
      const { checkChoices, chooseOptions } = await import('@/server/services/install/config/choose-options');
      const { migrateConfig } = await import('@/server/services/install/config/migrate-config');
      const { optionsInput } = await import('@/server/services/install/config/schemas');
      const { offerOptions, renderMigration } = await loadOffer();
      const choices = await parse(optionsInput, { ...options, profile });
      const hasChosen = options.set !== undefined || options.skip !== undefined;
      if (hasChosen) await checkChoices(ctx, choices);
      if ((await checkConfig(ctx, choices)).behind !== false) {
        await requireConsent(options, `Migrate the config of ${profile}?`);
        progress("Making a restore point, and running Hermes's migration…");
      }
      const report = await migrateConfig(ctx, choices);
      const config = hasChosen ? await chooseOptions(ctx, choices) : report.config;
      print({ ...report, config }, (shown) => withScope(renderMigration(shown), options));
      if (options.set) note(`Set in config.yaml: ${printable(Object.keys(options.set).join(', '))}.`);
      if (!hasChosen && mayAsk(options)) await offerOptions(ctx, profile, [...config.new, ...config.skipped]);
    });
}

function addAssignment(text: string, values: Record<string, string> = {}): Record<string, string> {
  const at = text.indexOf('=');
  if (at < 1) throw new InvalidArgumentError('It must be KEY=VALUE.');
  return { ...values, [text.slice(0, at)]: text.slice(at + 1) };
}
