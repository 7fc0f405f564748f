import fs from 'node:fs';
import path from 'node:path';
import { copyDatabase, writeStamp } from '@/server/hermes/database-files';
import { isDatabaseFile, type HomeFile } from '@/server/hermes/home-files';
import type { Profile } from '@/server/hermes/profiles';
import { rewriteDeeply, type Rewrite } from '@/server/rules/rewrite-text';
import type { StoredFile } from '@/server/storage/restore-points';
import { databaseHolds, rewriteDatabase } from '@/server/storage/rewrite-database';
import { hashFile } from '@/server/system/disk';
import { sha256 } from '@/server/system/hash';
import { readBytes } from '@/server/system/read-file';
import { ensureDirectory, writeFileAtomic } from '@/server/system/write-file';
import { rewriteText } from '../../memory/history/content';

export const MAX_PLAIN_FILE_BYTES = 1024 ** 3;

/** Copies files of a profile into a folder, owner-only. `redaction` blanks the texts that were erased. */
export async function copyProfile(
  profile: Profile,
  files: readonly HomeFile[],
  folder: string,
  redaction?: Rewrite,
): Promise<StoredFile[]> {
  const stored: StoredFile[] = [];
  for (const file of files) {
    const [source, destination] = [path.join(profile.path, file.path), path.join(folder, file.path)];
    ensureDirectory(path.dirname(destination));
    if (isDatabaseFile(file.path)) {
      const stamp = writeStamp(source);
      await copyDatabase(source, destination);
      if (redaction && databaseHolds(destination, redaction)) rewriteDatabase(destination, redaction);
      stored.push({ ...file, bytes: fs.statSync(destination).size, sha256: await hashFile(destination), stamp });
      continue;
    }
    const bytes = readBytes(source, MAX_PLAIN_FILE_BYTES);
    // A pending write can be approved while we copy.
    if (!bytes) continue;
    const content = redaction ? rewriteBytes(bytes, redaction) : bytes;
    writeFileAtomic(destination, content);
    stored.push({ ...file, bytes: content.length, sha256: sha256(content) });
  }
  return stored;
}

/** The very same bytes if the rewrite changes nothing. */
export function rewriteBytes(bytes: Uint8Array, rewrite: Rewrite): Uint8Array {
  return rewriteText(bytes, (text) => rewriteDeeply(text, rewrite));
}
