import fs from 'node:fs';
import path from 'node:path';
import { copyDatabase } from '@/server/hermes/copy-database';
import { writeStamp } from '@/server/hermes/database-files';
import { isDatabaseFile, listHomeFiles, livePath, type HomeFile } from '@/server/hermes/home-files';
import type { Profile } from '@/server/hermes/profiles';
import { rewriteHomeFile } from '@/server/hermes/rewrite-files';
import { factFileOf } from '@/server/providers/holographic/index';
import { Site } from '@/server/providers/site';
import type { Rewrite } from '@/server/rules/rewrite-text';
import { loadErasures, redact } from '@/server/storage/erasures';
import type { StoredFile } from '@/server/storage/restore-points';
import { rewriteDatabase, surveyDatabase } from '@/server/storage/rewrite-database';
import { hashFile } from '@/server/system/disk';
import { withFileErrors } from '@/server/system/fs-errors';
import { sha256 } from '@/server/system/hash';
import { isWithin } from '@/server/system/paths';
import { readBytes, statOf } from '@/server/system/read-file';
import { ensureDirectory } from '@/server/system/write-file';
import type { Meter } from '../../background/progress';
import type { Context } from '../../context';
import { rewriteText } from '../../memory/history/content';

export const MAX_PLAIN_FILE_BYTES = 1024 ** 3;
const FACTS_ELSEWHERE = 'elsewhere/memory_store.db';

/** A profile's state, with its Holographic facts wherever its config keeps them. */
export function listProfileFiles(ctx: Context, profile: Profile, extraFolders?: readonly string[]): HomeFile[] {
  const files = listHomeFiles(profile, extraFolders);
  const facts = findFactFile(ctx, profile);
  const stats = facts === undefined ? undefined : statOf(facts);
  if (!facts || !stats?.isFile() || files.some((file) => livePath(profile, file) === facts)) return files;
  const inside = isWithin(profile.path, facts) && path.relative(profile.path, facts).replaceAll(path.sep, '/');
  const place =
    inside && isDatabaseFile(inside) ? { path: inside } : { path: FACTS_ELSEWHERE, source: inside || facts };
  return [...files, { ...place, kind: 'other', bytes: stats.size }];
}

function findFactFile({ home, env }: Context, profile: Profile): string | undefined {
  try {
    const { file } = factFileOf(new Site({ home, env, profile }));
    return home.source === 'demo' && !isWithin(home.root, file) ? undefined : file;
  } catch {
    // A profile whose settings cannot be read is the one that most needs saving.
    return undefined;
  }
}

/** Copies files of a profile into a folder, owner-only and not yet synced. `redaction` blanks the erased texts. */
export async function copyProfile(
  profile: Profile,
  files: readonly HomeFile[],
  folder: string,
  { meter, redaction }: { meter: Meter; redaction?: Rewrite },
): Promise<StoredFile[]> {
  const stored: StoredFile[] = [];
  for (const file of files) {
    const [source, destination] = [livePath(profile, file), path.join(folder, file.path)];
    ensureDirectory(path.dirname(destination));
    const copy = isDatabaseFile(file.path)
      ? await storeDatabase(source, destination, meter, redaction)
      : storeFile(source, destination, (bytes) => (redaction ? rewriteBytes(file.path, bytes, redaction) : bytes));
    if (copy) stored.push({ ...file, ...copy });
    meter.passed(file.bytes);
  }
  return stored;
}

async function storeDatabase(source: string, destination: string, meter: Meter, redaction?: Rewrite) {
  const stamp = writeStamp(source);
  await copyDatabase(source, destination, meter.within);
  const columns = redaction ? surveyDatabase(destination, redaction).changed : [];
  if (redaction && columns.length > 0) rewriteDatabase(destination, columns, redaction);
  return { bytes: fs.statSync(destination).size, sha256: await hashFile(destination), stamp };
}

function storeFile(source: string, destination: string, prepare: (bytes: Buffer) => Uint8Array) {
  const bytes = readBytes(source, MAX_PLAIN_FILE_BYTES);
  // A pending write can be approved while we copy.
  if (!bytes) return undefined;
  const content = prepare(bytes);
  const mode = 0o600 | ((statOf(source)?.mode ?? 0) & 0o100);
  withFileErrors(destination, () => fs.writeFileSync(destination, content, { mode }));
  return { bytes: content.length, sha256: sha256(content) };
}

/** The very same bytes if the rewrite changes nothing, or if the file is a skill's picture or program. */
export function rewriteBytes(name: string, bytes: Uint8Array, rewrite: Rewrite): Uint8Array {
  if (name.startsWith('skills/') && bytes.includes(0)) return bytes;
  return rewriteText(bytes, (text) => rewriteHomeFile(name, text, rewrite));
}

/** Blanks every text that the owner has erased. Undefined when there is none, which spares a pass over the databases. */
export async function loadRedaction(ctx: Context): Promise<Rewrite | undefined> {
  const erasures = await loadErasures(await ctx.db());
  return erasures.length === 0 ? undefined : (text) => redact(text, erasures);
}
