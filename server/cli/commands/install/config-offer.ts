import { hasCode } from '@/server/rules/errors';
import { UNFOLDED_UP_TO } from '@/server/rules/install/update';
import { checkConfig } from '@/server/services/install/config/check-config';
import { chooseOptions } from '@/server/services/install/config/choose-options';
import type { ConfigOption, ConfigReport, MigrationReport } from '@/server/services/install/config/schemas';
import type { Context } from '@/server/services/context';
import type { Invocation } from '../../command';
import { note, oneLine, paint, paragraphs, plural, printable, table } from '../../format';
import { ask, Cancelled, mayAsk } from '../../prompt';
import { withScope } from '../../suggest';
import { renderDiff, renderNotices } from './update-views';

/** Asks for each option in turn. An empty answer skips it, and writes nothing. */
export async function offerOptions(ctx: Context, profile: string, options: readonly ConfigOption[]): Promise<void> {
  if (options.length > 0)
    note(`\n${plural(options.length, 'option')} to set in ${profile}. Enter skips one, and "-" skips the rest.`);
  const skip: string[] = [];
  try {
    for (const [index, option] of options.entries()) {
      const answer = await offerOption(ctx, profile, option);
      if (answer === 'skip') skip.push(option.key);
      if (answer === 'skip_rest') {
        skip.push(...options.slice(index).map(({ key }) => key));
        break;
      }
    }
  } catch (error) {
    // The update or migration is done, so leaving these questions cancels nothing.
    if (!(error instanceof Cancelled)) throw error;
    note('\nThe rest follow their defaults, and will be offered again.');
  }
  if (skip.length > 0) await chooseOptions(ctx, { profile, set: {}, skip });
}

async function offerOption(ctx: Context, profile: string, { key, default: fallback }: ConfigOption) {
  for (;;) {
    const typed = (await ask(`${printable(key)} [${oneLine(fallback, 60)}]:`)) ?? '-';
    if (typed === '-') return 'skip_rest';
    if (typed === '') return 'skip';
    try {
      await chooseOptions(ctx, { profile, set: { [key]: typed }, skip: [] });
      return 'set';
    } catch (error) {
      if (!hasCode(error, 'config_option_invalid', 'config_managed', 'config_uneditable')) throw error;
      note(error.message);
    }
  }
}

export async function offerAfterUpdate({ ctx, options, profile }: Invocation): Promise<void> {
  // The update has already warned of a config that cannot be read.
  const report = await checkConfig(ctx, { profile }).catch(() => undefined);
  if (!report || report.new.length === 0) return;
  const isFew = report.new.length <= UNFOLDED_UP_TO;
  if (isFew && mayAsk(options)) return offerOptions(ctx, report.profile, report.new);
  note(withScope(`\n${foldedTable('New options', report.new)}`, options));
  note(withScope('They follow their defaults. "memdesk config migrate" offers each one.', options));
}

export function renderConfigReport(report: ConfigReport): string {
  const since = report.comparedWith ? ` since ${report.comparedWith}` : '';
  const unknown = report.hasDefaults
    ? 'No earlier release is on record, so no option is known to be new.'
    : "Hermes's defaults could not be read, so no options are listed.";
  return paragraphs(
    versionLine(report),
    optionTable(`New${since}`, report.new),
    optionTable('Skipped', report.skipped),
    optionTable(`Default changed${since}`, report.changed),
    optionTable('Overridden by you', report.overridden),
    !report.comparedWith && unknown,
  );
}

export function renderMigration({ migrated, restorePoint, diffs, notices, config }: MigrationReport): string {
  return paragraphs(
    diffs.map(renderDiff),
    renderNotices(notices),
    `${versionLine(config)}${migrated ? ` The files from before are in restore point ${restorePoint}.` : ''}`,
    foldedTable('New', config.new),
    foldedTable('Skipped', config.skipped),
  );
}

function versionLine({ profile, version, latest, behind }: ConfigReport): string {
  if (version === undefined) return `${profile} has no config.yaml, so it follows every default.`;
  if (behind)
    return `The config of ${profile} is at version ${version}, and Hermes is at ${latest}. "memdesk config migrate" closes the gap.`;
  return `The config of ${profile} is at version ${version}${behind === false ? ', which is current' : ''}.`;
}

function foldedTable(title: string, options: readonly ConfigOption[]): string {
  if (options.length <= UNFOLDED_UP_TO) return optionTable(title, options);
  return `${paint('bold', `${title}:`)} ${options.length}. "memdesk config check" lists them.`;
}

function optionTable(title: string, options: readonly ConfigOption[]): string {
  if (options.length === 0) return '';
  const rows = options.map((option) => [
    `  ${printable(option.key)}`,
    oneLine(option.previousDefault ? `${option.previousDefault} → ${option.default}` : option.default, 50),
    option.value === undefined ? '' : `yours: ${oneLine(option.value, 50)}`,
  ]);
  return `${paint('bold', `${title}:`)}\n${table([], rows)}`;
}
