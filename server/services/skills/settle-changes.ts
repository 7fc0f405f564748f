import fs from 'node:fs';
import path from 'node:path';
import type { Profile } from '@/server/hermes/profiles';
import { pathOf, pruneFolders, readSkillFile } from '@/server/hermes/skill-files';
import { skillRoots, unlessUnreadable } from '@/server/hermes/skills';
import { withFileErrors } from '@/server/system/fs-errors';
import { sha256 } from '@/server/system/hash';
import { realPath } from '@/server/system/paths';
import { rename } from '@/server/system/rename';
import { syncDirectory } from '@/server/system/write-file';
import type { Context } from '../context';
import { locateRow, WITH_FILES, type FileRow } from './change-log';

/**
 * Closes each of our changes that is still open. One that has touched no file is forgotten; one that has is carried
 * through, except where someone else has written the file meanwhile. History must be held.
 */
export async function settleChanges(ctx: Context, profile: Profile): Promise<void> {
  const database = await ctx.db();
  const where = { profilePath: profile.key, settled: false };
  for (const { id, files } of await database.skillChange.findMany({ where, include: WITH_FILES })) {
    const rows = files.map((row) => locateRow(profile, row));
    const left = rows.filter((row) => fs.existsSync(row.tempFile ?? pathOf(row)));
    const isUntouched = left.length === rows.length;
    // Rows go before their temporary files: without its file, a row would pass for a write that landed.
    if (isUntouched) await database.skillChange.deleteMany({ where: { id } });
    const unwritten = isUntouched ? left : left.filter((row) => !unlessUnreadable(() => commitIfAsBefore(row)));
    await database.skillFileChange.deleteMany({ where: { id: { in: unwritten.map((row) => row.id) } } });
    for (const { tempFile } of unwritten) if (tempFile) fs.rmSync(tempFile, { force: true });
    const absent = rows.filter((row) => !fs.existsSync(pathOf(row)));
    unlessUnreadable(() => pruneFolders(absent, skillRoots(profile, ctx.env).all));
    await database.skillChange.updateMany({ where: { id }, data: { settled: true } });
  }
}

export function isAsBefore(row: FileRow): boolean {
  const bytes = readSkillFile(row);
  return (bytes ? sha256(bytes) : null) === row.beforeHash;
}

export function commitFile(row: FileRow): void {
  const file = pathOf(row);
  withFileErrors(file, () => (row.tempFile ? rename(row.tempFile, realPath(file)) : fs.rmSync(file)));
  syncDirectory(path.dirname(row.tempFile ?? file));
}

function commitIfAsBefore(row: FileRow): boolean {
  if (!isAsBefore(row)) return false;
  commitFile(row);
  return true;
}
