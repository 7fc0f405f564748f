import fs from 'node:fs';
import path from 'node:path';
import { isDatabaseFile } from '@/server/hermes/home-files';
import type { Rewrite } from '@/server/rules/rewrite-text';
import {
  clearLitter,
  listPointIds,
  pointsRoot,
  storedPath,
  tryReadPoint,
  withPointsLock,
  writeManifest,
  type RestorePoint,
} from '@/server/storage/restore-points';
import { databaseHolds, rewriteDatabase } from '@/server/storage/rewrite-database';
import { hashFile } from '@/server/system/disk';
import { errnoOf, withFileErrors } from '@/server/system/fs-errors';
import { isDirectory, listNames, statOf } from '@/server/system/read-file';
import { writeFileAtomic } from '@/server/system/write-file';
import type { Context } from '../../context';
import { rewriteBytes } from './copy-profile';

/** Rewrites the files of every home's points, and keeps their checksums true. Counts the files. */
export async function eraseFromPoints(ctx: Context, rewrite: Rewrite, dryRun: boolean): Promise<number> {
  const root = pointsRoot(ctx.dataDirectory);
  if (!isDirectory(root)) return 0;
  return withPointsLock(ctx.dataDirectory, async () => {
    let count = 0;
    for (const shelf of listNames(root).map((name) => path.join(root, name))) {
      if (!dryRun) clearLitter(shelf);
      for (const id of listPointIds(shelf)) count += await eraseFromPoint(path.join(shelf, id), rewrite, dryRun);
    }
    return count;
  });
}

/** Goes by what is in the folder, and not by the manifest, so that a damaged point is covered too. */
async function eraseFromPoint(folder: string, rewrite: Rewrite, dryRun: boolean): Promise<number> {
  const point = tryReadPoint(folder);
  const names = fs
    .readdirSync(folder, { recursive: true, encoding: 'utf8' })
    .filter((name) => !point || name !== 'manifest.json');
  const files = names
    .map((name) => path.join(folder, name))
    .filter((file) => statOf(file)?.isFile() && holds(file, rewrite));
  const label = point?.label && rewrite(point.label);
  const relabelled = point !== undefined && label !== point.label;
  if (!dryRun) {
    if (relabelled) writeManifest(folder, Object.assign(point, { label }));
    for (const file of files) await replaceFile(folder, point, file, rewrite);
  }
  return files.length + Number(relabelled);
}

function holds(file: string, rewrite: Rewrite): boolean {
  const found = asDatabase(file, () => databaseHolds(file, rewrite));
  if (found !== undefined) return found;
  const bytes = withFileErrors(file, () => fs.readFileSync(file));
  return rewriteBytes(bytes, rewrite) !== bytes;
}

async function replaceFile(
  folder: string,
  point: RestorePoint | undefined,
  file: string,
  rewrite: Rewrite,
): Promise<void> {
  // Beside the points, where `clearLitter` finds it after a crash.
  const temporary = path.join(path.dirname(folder), '.erasing');
  withFileErrors(file, () => fs.copyFileSync(file, temporary));
  const rewritten = asDatabase(file, () => {
    rewriteDatabase(temporary, rewrite);
    return true;
  });
  if (!rewritten) writeFileAtomic(temporary, rewriteBytes(fs.readFileSync(file), rewrite));

  const listed = point?.profiles.flatMap(({ name, files }) =>
    files.filter((entry) => storedPath(folder, name, entry) === file),
  )[0];
  const [before, after] = [await hashFile(file), await hashFile(temporary)];
  // A file that was damaged must stay known as such.
  const entry = listed && [listed.sha256, listed.nextSha256].includes(before) ? listed : undefined;
  const record = (change: object) => {
    if (!point || !entry) return;
    Object.assign(entry, change);
    writeManifest(folder, point);
  };
  record({ sha256: before, nextSha256: after });
  withFileErrors(file, () => fs.renameSync(temporary, file));
  record({ sha256: after, nextSha256: undefined, bytes: fs.statSync(file).size });
}

/** Undefined for a file that is no database, or one too damaged to open. It is then treated as plain bytes. */
function asDatabase<T>(file: string, work: () => T): T | undefined {
  if (!isDatabaseFile(file)) return undefined;
  try {
    return work();
  } catch (error) {
    if (/^SQLITE_(CORRUPT|NOTADB)/.test(errnoOf(error) ?? '')) return undefined;
    throw error;
  }
}
