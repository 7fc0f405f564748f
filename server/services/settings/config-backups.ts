import { configPath, parseConfigExactly, readConfigText } from '@/server/hermes/config';
import { differingKeys } from '@/server/hermes/config-edit';
import { envFilePath } from '@/server/hermes/env-file';
import { listProfiles, resolveProfile } from '@/server/hermes/profiles';
import { configHolds } from '@/server/hermes/rewrite-files';
import { AppError, orNothing } from '@/server/rules/errors';
import { normalizeNewlines } from '@/server/rules/text';
import { readConfigKeys } from '@/server/storage/json-columns';
import { sha256 } from '@/server/system/hash';
import type { Context } from '../context';
import type { Eraser } from '../eraser';
import type { Holder } from '../feature';
import type { ProfileInput } from '../schemas';
import { readSettings } from './read-settings';
import type { BackupList, RestoreConfigInput, SettingsWrite } from './schemas';
import { writeConfig } from './write-config';

const LISTED_BACKUPS = 20;

/** The latest earlier versions of a profile's config. They can hold secrets, so only key names are given. */
export async function listConfigBackups(ctx: Context, input: ProfileInput): Promise<BackupList> {
  const profile = resolveProfile(ctx.home, input.profile);
  const database = await ctx.db();
  const rows = await database.configBackup.findMany({
    where: { profilePath: profile.key },
    orderBy: { id: 'desc' },
    take: LISTED_BACKUPS,
  });
  const current = readOrEmpty(configPath(profile));
  const currentData = dataOf(current);
  const backups = rows.map(({ id, createdAt, cause, keys, content, nextHash }) => ({
    id,
    at: createdAt.toISOString(),
    cause: cause as 'edit' | 'restore',
    keys: readConfigKeys(keys),
    restorable: content !== null,
    differs: content ? differingKeys(currentData, dataOf(textOf(content))) : [],
    changedSince: nextHash !== sha256(current),
  }));
  return { backups };
}

/** Puts a whole earlier file back, byte for byte. The file that it replaces is kept in turn. */
export async function restoreConfig(ctx: Context, input: RestoreConfigInput): Promise<SettingsWrite> {
  const profile = resolveProfile(ctx.home, input.profile);
  const database = await ctx.db();
  const row = await database.configBackup.findFirst({
    where: { profilePath: profile.key, id: input.id },
    orderBy: { id: 'desc' },
  });
  if (!row) {
    const message = `Profile '${profile.name}' has no ${input.id ? `config backup ${input.id}` : 'earlier config to restore'}.`;
    throw new AppError('config_backup_not_found', message);
  }
  if (!row.content) {
    const message = `Backup ${row.id} held a text that was erased, so it is no longer kept. Set the values again instead.`;
    throw new AppError('config_backup_erased', message, { id: row.id });
  }
  const text = textOf(row.content);
  const change = (current: string) => {
    const keys = differingKeys(dataOf(current), dataOf(text));
    if (input.force || current === text || sha256(current) === row.nextHash) return { text, keys };
    const message =
      `config.yaml has changed again since backup ${row.id}, and restoring it would take that back too` +
      `${keys.length > 0 ? ` (it would change ${keys.slice(0, 10).join(', ')})` : ''}. Force it if you mean to.`;
    throw new AppError('config_changed', message, { id: row.id, keys });
  };
  const { backup } = await writeConfig(ctx, profile, { cause: 'restore', change });
  return { ...readSettings(ctx, input), backup };
}

/** Drops the backups that hold the text. With a hole in it, a config would be restored broken. */
export async function eraseFromConfigBackups(ctx: Context, eraser: Eraser): Promise<void> {
  const database = await ctx.db();
  const rows = await database.configBackup.findMany({ select: { id: true, content: true } });
  const holding = rows.filter(({ content }) => content && configHolds(textOf(content), eraser.blank));
  eraser.changed('config', { count: holding.length, quote: false });
  if (eraser.dryRun) return;
  for (const { id } of holding) await database.configBackup.updateMany({ where: { id }, data: { content: null } });
}

export function findInConfigs(ctx: Context, text: string): Holder[] {
  return listProfiles(ctx.home).flatMap((profile) =>
    [configPath(profile), envFilePath(profile)]
      .filter((file) => normalizeNewlines(readOrEmpty(file)).includes(text))
      .map((location) => ({ kind: 'config', profile: profile.name, location })),
  );
}

/** Unlike TextDecoder, this keeps a byte-order mark. */
export function textOf(content: Uint8Array): string {
  return Buffer.from(content).toString('utf8');
}

/** To Hermes, a config that does not parse sets nothing. */
export function dataOf(text: string): Record<string, unknown> {
  return orNothing(() => parseConfigExactly(text, 'config.yaml')) ?? {};
}

/** For looking only. The health check reports a file that cannot be read. */
export function readOrEmpty(file: string): string {
  return orNothing(() => readConfigText(file)) ?? '';
}
