import { sayFinding } from '@/server/rules/doctor/wording';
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
import { command, wholeNumber, wrongUsage, type Command, type Invocation } from '../command';
import { formatTime, lines, note, oneLine, paint, paragraphs, printable, table } from '../format';

const EFFECT_WORDS = { next_write: 'at the next write', next_session: 'in the next session' };
const SOURCE_WORDS = { default: 'default', profile: 'config.yaml', managed: 'managed config' };
const NAMES = SETTING_NAMES.map(commandName).join(', ');
const IGNORED =
  'The installed Hermes ignores review-enabled. To stop its review, set review-memory-every and review-skills-every to 0.';

const schemas = () => import('@/server/services/settings/schemas');
const loadBackups = () => import('@/server/services/settings/config-backups');

export function registerSettings(program: Command): void {
  const settings = command(program, 'settings', "read and change a profile's memory settings").examples(
    'settings',
    'settings set memory-approval on',
    'memdesk -p work settings set memory-limit 4000',
    'settings restore',
  );

  command(settings, 'list', 'show each value in force, and where it comes from', { isDefault: true }).run(
    async ({ ctx, profile, print }) => {
      const { readSettings } = await import('@/server/services/settings/read-settings');
      print(readSettings(ctx, { profile }), renderSettings);
    },
  );

  command(settings, 'set', 'change one value, and nothing else in config.yaml')
    .argument('<name>', NAMES)
    .argument('<value>', 'on, off or a number')
    .examples('set memory-approval on', 'set user-limit 2000')
    .run(async (invocation, typed: string, value: string) => {
      const { memdesk, print } = invocation;
      const name = findName(typed);
      const next = parseValue(name, value);
      const written = await change(invocation, { [name]: next });
      print(written, () => renderChange(name, written, memdesk));
      if (name === 'toolsetDisabled' && next === false)
        platformWarnings(written, memdesk).forEach((line) => note(line));
      const used = (name === 'userLimit' ? written.used.user : written.used.memory) ?? 0;
      if (written.settings.some((setting) => setting.name === name && setting.ignored)) note(IGNORED);
      if (typeof next === 'number' && name.endsWith('Limit') && used > next)
        note(
          `Warning: the file holds ${groupDigits(used)} characters. Nothing is cut, but the agent cannot add to it.`,
        );
    });

  command(settings, 'enable-tool', 'give the memory tool back to a platform whose toolsets leave it out')
    .argument('<platform...>', 'such as cli or telegram')
    .examples('enable-tool cli')
    .run(async (invocation, toolsetOnFor: string[]) => {
      invocation.print(await change(invocation, { toolsetOnFor }), (written, memdesk) =>
        paragraphs(renderSettings(written, memdesk), renderUndo(written, memdesk)),
      );
    });

  command(settings, 'repair', 'put back, from a backup, the values that a migration damaged')
    .argument('[key]', 'one that "memdesk doctor" names (default: all)')
    .examples('repair', 'repair terminal.cwd')
    .run(async ({ ctx, profile, print }, key?: string) => {
      const { repairConfig } = await import('@/server/services/settings/repair-config');
      print(await repairConfig(ctx, { profile, key }), renderRepair);
    });

  command(settings, 'backups', 'list the earlier versions of config.yaml that memdesk has kept').run(
    async ({ ctx, profile, print }) => {
      print(await (await loadBackups()).listConfigBackups(ctx, { profile }), renderBackups);
    },
  );

  command(settings, 'restore', 'put back an earlier config.yaml, byte for byte')
    .argument('[id]', 'a number from "backups" (default: the latest)', wholeNumber)
    .option('--force', 'restore even though the file has changed again since')
    .examples('restore', 'restore 3 --force')
    .run(async ({ ctx, options, profile, parse, print }, id?: number) => {
      const input = await parse((await schemas()).restoreConfigInput, { ...options, profile, id });
      print(await (await loadBackups()).restoreConfig(ctx, input), renderRestored);
    });
}

async function change({ ctx, profile, parse }: Invocation, values: Record<string, unknown>): Promise<SettingsWrite> {
  const { updateSettings } = await import('@/server/services/settings/update-settings');
  return updateSettings(ctx, await parse((await schemas()).updateSettingsInput, { profile, values }));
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
  throw wrongUsage(`There is no setting '${oneLine(typed, 60)}'. Choose one of: ${NAMES}.`);
}

function parseValue(name: SettingName, value: string): boolean | number {
  if (typeof SETTINGS[name].default === 'number') {
    const limit = parseLimit(value, leastOf(name));
    if (limit !== undefined) return limit;
    const range = `from ${leastOf(name)} to ${groupDigits(MAX_CHAR_LIMIT)}`;
    throw wrongUsage(`${commandName(name)} takes a whole number, ${range}.`);
  }
  if (/^(on|true|yes|off|false|no)$/i.test(value)) return /^(on|true|yes)$/i.test(value);
  throw wrongUsage(`${commandName(name)} takes on or off.`);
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
  return lines(table(header, rows), ...warnings.map((warning) => paint('yellow', warning)));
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
  return lines(
    repair.repaired.map(({ key, value }) => printable(`${key} is ${value} again.`)),
    repair.unknown.map((key) => printable(sayFinding('config_nan', { key }))),
    renderUndo(repair, memdesk),
  );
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
