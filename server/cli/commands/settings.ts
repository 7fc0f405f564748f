import type { Command } from 'commander';
import { sayFinding } from '@/server/rules/doctor/wording';
import { AppError } from '@/server/rules/errors';
import {
  leastOf,
  MAX_CHAR_LIMIT,
  parseLimit,
  SETTING_NAMES,
  SETTINGS,
  type SettingName,
} from '@/server/rules/settings/keys';
import { groupDigits } from '@/server/rules/text';
import type { BackupList, ConfigRepair, SettingsView, SettingsWrite } from '@/server/services/settings/schemas';
import { formatTime, oneLine, paint, printable, table } from '../format';
import { examples } from '../help';
import { action, note } from '../invocation';
import { wholeNumber } from '../options';
import { commandPrefix } from '../suggest';

const EFFECT_WORDS = { next_write: 'at the next write', next_session: 'in the next session' };
const SOURCE_WORDS = { default: 'default', profile: 'config.yaml', managed: 'managed config' };
const IGNORED =
  'The installed Hermes ignores review-enabled. To stop its review, set review-memory-every and review-skills-every to 0.';

const loadSchemas = () => import('@/server/services/settings/schemas');
const loadBackups = () => import('@/server/services/settings/config-backups');

export function registerSettings(program: Command): void {
  const settings = program
    .command('settings')
    .description("read and change a profile's memory settings")
    .addHelpText(
      'after',
      examples([
        'memdesk settings',
        'memdesk settings set memory-approval on',
        'memdesk -p work settings set memory-limit 4000',
        'memdesk settings restore',
      ]),
    );

  settings
    .command('list', { isDefault: true })
    .description('show each value in force, and where it comes from')
    .action(
      action(async ({ ctx, options, profile, print }) => {
        const { readSettings } = await import('@/server/services/settings/read-settings');
        print(readSettings(ctx, { profile: profile() }), (view) => renderSettings(view, commandPrefix(options)));
      }),
    );

  settings
    .command('set')
    .description('change one value, and nothing else in config.yaml')
    .argument('<name>', SETTING_NAMES.map(commandName).join(', '))
    .argument('<value>', 'on, off or a number')
    .addHelpText('after', examples(['memdesk settings set memory-approval on', 'memdesk settings set user-limit 2000']))
    .action(
      action(async ({ ctx, options, args: [typed = '', value = ''], profile, parse, print }) => {
        const name = findName(typed);
        const { updateSettings } = await import('@/server/services/settings/update-settings');
        const next = parseValue(name, value);
        const values = { [name]: next };
        const input = await parse((await loadSchemas()).updateSettingsInput, { profile: profile(), values });
        const written = await updateSettings(ctx, input);
        print(written, () => renderChange(name, written, commandPrefix(options)));
        if (name === 'toolsetDisabled' && next === false)
          platformWarnings(written, commandPrefix(options)).forEach((line) => note(line));
        const used = (name === 'userLimit' ? written.used.user : written.used.memory) ?? 0;
        if (written.settings.some((setting) => setting.name === name && setting.ignored)) note(IGNORED);
        if (typeof next === 'number' && name.endsWith('Limit') && used > next)
          note(
            `Warning: the file holds ${groupDigits(used)} characters. Nothing is cut, but the agent cannot add to it.`,
          );
      }),
    );

  settings
    .command('enable-tool')
    .description('give the memory tool back to a platform whose toolsets leave it out')
    .argument('<platform...>', 'such as cli or telegram')
    .addHelpText('after', examples(['memdesk settings enable-tool cli']))
    .action(
      action(async ({ ctx, options, args, profile, parse, print }) => {
        const { updateSettings } = await import('@/server/services/settings/update-settings');
        const request = { profile: profile(), values: { toolsetOnFor: args } };
        const written = await updateSettings(ctx, await parse((await loadSchemas()).updateSettingsInput, request));
        print(
          written,
          () => `${renderSettings(written, commandPrefix(options))}\n\n${renderUndo(written, commandPrefix(options))}`,
        );
      }),
    );

  settings
    .command('repair')
    .description('put back, from a backup, the values that a migration damaged')
    .argument('[key]', 'one that "memdesk doctor" names (default: all)')
    .addHelpText('after', examples(['memdesk settings repair', 'memdesk settings repair terminal.cwd']))
    .action(
      action(async ({ ctx, options, args: [key], profile, print }) => {
        const { repairConfig } = await import('@/server/services/settings/repair-config');
        print(await repairConfig(ctx, { profile: profile(), key }), (repair) =>
          renderRepair(repair, commandPrefix(options)),
        );
      }),
    );

  settings
    .command('backups')
    .description('list the earlier versions of config.yaml that memdesk has kept')
    .action(
      action(async ({ ctx, profile, print }) => {
        print(await (await loadBackups()).listConfigBackups(ctx, { profile: profile() }), renderBackups);
      }),
    );

  settings
    .command('restore')
    .description('put back an earlier config.yaml, byte for byte')
    .argument('[id]', 'a number from "backups" (default: the latest)', wholeNumber)
    .option('--force', 'restore even though the file has changed again since')
    .addHelpText('after', examples(['memdesk settings restore', 'memdesk settings restore 3 --force']))
    .action(
      action<{ force?: boolean }>(async ({ ctx, options, args: [id], profile, parse, print }) => {
        const request = { profile: profile(), id: id === undefined ? undefined : Number(id), force: options.force };
        const input = await parse((await loadSchemas()).restoreConfigInput, request);
        print(await (await loadBackups()).restoreConfig(ctx, input), (written) =>
          renderRestored(written, commandPrefix(options)),
        );
      }),
    );
}

function commandName(name: SettingName): string {
  return name.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);
}

/** The config key works too, except for the toolset, whose key is a list. */
function findName(typed: string): SettingName {
  const name = SETTING_NAMES.find(
    (known) =>
      [known, commandName(known)].includes(typed) || (known !== 'toolsetDisabled' && SETTINGS[known].key === typed),
  );
  if (name) return name;
  const names = SETTING_NAMES.map(commandName).join(', ');
  throw new AppError('invalid_input', `There is no setting '${oneLine(typed, 60)}'. Choose one of: ${names}.`);
}

function parseValue(name: SettingName, value: string): boolean | number {
  if (typeof SETTINGS[name].default === 'number') {
    const limit = parseLimit(value, leastOf(name));
    if (limit !== undefined) return limit;
    throw new AppError(
      'invalid_input',
      `${commandName(name)} takes a whole number, from ${leastOf(name)} to ${groupDigits(MAX_CHAR_LIMIT)}.`,
    );
  }
  if (/^(on|true|yes|off|false|no)$/i.test(value)) return /^(on|true|yes)$/i.test(value);
  throw new AppError('invalid_input', `${commandName(name)} takes on or off.`);
}

function formatValue(value: boolean | number): string {
  return typeof value === 'number' ? String(value) : value ? 'on' : 'off';
}

function renderSettings(view: SettingsView, memdesk: string): string {
  const { settings, problem, editable, duplicateKeys } = view;
  const rows = settings.map(({ name, key, value, source, effect }) => [
    commandName(name),
    formatValue(value),
    SOURCE_WORDS[source],
    EFFECT_WORDS[effect],
    key,
  ]);
  const warnings = [
    problem && printable(problem.message),
    !editable && 'Until then, Hermes will start with these defaults, so with approval off.',
    ...duplicateKeys.map((duplicate) => printable(sayFinding('config_duplicate_key', duplicate))),
    ...platformWarnings(view, memdesk),
    settings.some(({ ignored, value }) => ignored && !value) && IGNORED,
    ...settings.map(
      ({ key, ambiguous }) => ambiguous && `Hermes versions read ${key} differently as it is written. Set it again.`,
    ),
  ].filter((warning) => typeof warning === 'string');
  const header = ['SETTING', 'VALUE', 'FROM', 'TAKES EFFECT', 'KEY'];
  return [table(header, rows), ...warnings.map((warning) => paint('yellow', warning))].join('\n');
}

function renderChange(name: SettingName, { settings, backup }: SettingsWrite, memdesk: string): string {
  const value = formatValue(settings.find((setting) => setting.name === name)?.value ?? false);
  if (backup === undefined) return `${commandName(name)} is already ${value}.`;
  const effect = EFFECT_WORDS[SETTINGS[name].effect];
  return `${commandName(name)} is now ${value}, and takes effect ${effect}. To take it back: ${memdesk} settings restore ${backup}`;
}

function platformWarnings({ toolsetOffFor }: SettingsView, memdesk: string): string[] {
  return toolsetOffFor.map((platforms) =>
    printable(
      `${sayFinding('settings_platform_off', { platforms })} Run "${memdesk} settings enable-tool ${platforms}".`,
    ),
  );
}

function renderUndo({ backup }: { backup?: number }, memdesk: string): string {
  if (backup === undefined) return 'Nothing had to change.';
  return `Saved, for new sessions. To take it back: ${memdesk} settings restore ${backup}`;
}

function renderRepair(repair: ConfigRepair, memdesk: string): string {
  const lines = [
    ...repair.repaired.map(({ key, value }) => `${key} is ${value} again.`),
    ...repair.unknown.map((key) => sayFinding('config_nan', { key })),
  ];
  return [...lines.map((line) => printable(line)), renderUndo(repair, memdesk)].join('\n');
}

function renderRestored(written: SettingsWrite, memdesk: string): string {
  const { backup } = written;
  const outcome =
    backup === undefined
      ? 'config.yaml is already in that state.'
      : `Restored. The file that it replaced is backup ${backup}.`;
  return `${renderSettings(written, memdesk)}\n\n${outcome}`;
}

function renderBackups({ backups }: BackupList): string {
  if (backups.length === 0) return 'memdesk has not changed this config.yaml.';
  const rows = backups.map(({ id, at, cause, keys, restorable }) => [
    id,
    formatTime(at),
    `${cause === 'restore' ? 'a restore' : oneLine(keys.join(', '), 80)}${restorable ? '' : ' (erased)'}`,
  ]);
  return table(['#', 'WHEN', 'KEPT BEFORE CHANGING'], rows);
}
