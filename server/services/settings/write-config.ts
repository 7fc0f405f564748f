import path from 'node:path';
import { configPath, readConfig, readConfigText } from '@/server/hermes/config';
import { editConfigText, type ConfigChanges } from '@/server/hermes/config-edit';
import type { Profile } from '@/server/hermes/profiles';
import { configHolds } from '@/server/hermes/rewrite-files';
import { AppError } from '@/server/rules/errors';
import { loadErasures, redact } from '@/server/storage/erasures';
import { keepsChanging } from '@/server/system/fs-errors';
import { sha256 } from '@/server/system/hash';
import { withLock } from '@/server/system/lock';
import { stageFile } from '@/server/system/write-file';
import type { Context } from '../context';

export interface ConfigWrite {
  /** Restores the file as it was before. Absent when nothing had to change, and nothing was written. */
  backup?: number;
}

interface ConfigChange {
  cause: 'edit' | 'restore';
  /** The file's next text and the keys that differ in it. It may run again. */
  change: (text: string) => { text: string; keys: string[] };
}

const ATTEMPTS = 3;

/** Sets dotted keys in a profile's config.yaml, all or none, and keeps the previous file. Null removes a key. */
export async function writeConfigValues(ctx: Context, profile: Profile, changes: ConfigChanges): Promise<ConfigWrite> {
  const config = readConfig(profile, ctx.env);
  const keys = Object.keys(changes);
  const managed = keys.find((key) => config.sourceOf(key) === 'managed');
  if (managed !== undefined) {
    const message = `${managed} is set by this machine's managed Hermes config, which overrides the profile's. Ask its administrator.`;
    throw new AppError('config_managed', message, { key: managed });
  }
  const change = (text: string) => ({ text: editConfigText(text, changes, configPath(profile)), keys });
  return writeConfig(ctx, profile, { cause: 'edit', change });
}

/** The one way in which a config is changed: re-read, keep the old file, write aside, sync, rename. */
export async function writeConfig(ctx: Context, profile: Profile, write: ConfigChange): Promise<ConfigWrite> {
  await ctx.db();
  // Hermes takes no lock on its config, so this one only orders our own processes.
  return withLock(path.join(ctx.dataDirectory, 'config.lock'), async () => {
    for (let attempt = 0; attempt < ATTEMPTS; attempt++) {
      const written = await tryWrite(ctx, profile, write);
      if (written) return written;
    }
    throw keepsChanging(configPath(profile));
  });
}

async function tryWrite(ctx: Context, profile: Profile, write: ConfigChange): Promise<ConfigWrite | undefined> {
  const file = configPath(profile);
  const before = readConfigText(file);
  const { text, keys } = write.change(before);
  if (text === before) return {};

  const database = await ctx.db();
  const erasures = await loadErasures(database);
  const holdsErasedText = erasures.length > 0 && configHolds(before, (part) => redact(part, erasures));
  const data = {
    profilePath: profile.key,
    content: holdsErasedText ? null : new TextEncoder().encode(before),
    keys: JSON.stringify(keys),
    cause: write.cause,
    nextHash: sha256(text),
    createdAt: ctx.now(),
  };
  const staged = stageFile(file, text, 'memdesk');
  let backup: number | undefined;
  let landed = false;
  try {
    backup = (await database.configBackup.create({ data, select: { id: true } })).id;
    if (readConfigText(file) !== before) return undefined;
    staged.commit();
    landed = true;
    return { backup };
  } finally {
    if (!landed) staged.discard();
    if (!landed && backup !== undefined) await database.configBackup.deleteMany({ where: { id: backup } });
  }
}
