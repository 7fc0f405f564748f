import fs from 'node:fs';
import path from 'node:path';
import type { Profile } from '@/server/hermes/profiles';
import { modeOf, pathOf, withSkillLocks, type FileEdit } from '@/server/hermes/skill-files';
import { AppError } from '@/server/rules/errors';
import { withFileErrors } from '@/server/system/fs-errors';
import { sha256 } from '@/server/system/hash';
import { ensureDirectory, stageFile } from '@/server/system/write-file';
import type { Context } from '../context';
import { holdHistory } from '../memory/actions/hold-history';
import { announceChange } from '../watcher';
import { keepText, logChange, type FileRow, type Origin } from './change-log';
import { observeSkills } from './observe-skills';
import { commitFile, isAsBefore, settleChanges } from './settle-changes';

/**
 * The one way in which a skill or SOUL.md is changed: record, write aside, check that nobody else has written, rename.
 * Removals come last. Gives the id of the change, or undefined if there was nothing to do.
 */
export async function writeFiles(
  ctx: Context,
  profile: Profile,
  edits: readonly FileEdit[],
  { undoes = [], ...origin }: Origin & { undoes?: number[] },
): Promise<number | undefined> {
  if (edits.length === 0) return undefined;
  return holdHistory(ctx, async (ctx) => {
    const database = await ctx.db();
    const names = [...new Set(edits.map(({ skill }) => skill))];
    await observeSkills(ctx, profile, names);
    const rows: FileRow[] = [];
    let id: number;
    try {
      for (const edit of edits.toSorted((a, b) => Number(!a.after) - Number(!b.after))) {
        const [beforeHash, afterHash] = [await keepText(database, edit.before), await keepText(database, edit.after)];
        rows.push({ ...edit, beforeHash, afterHash, mode: modeOf(edit) ?? edit.mode, tempFile: prepare(ctx, edit) });
      }
      ({ id } = await logChange(ctx, database, profile, origin, rows));
    } catch (error) {
      for (const { tempFile } of rows) if (tempFile) fs.rmSync(tempFile, { force: true });
      throw error;
    }
    try {
      await database.skillChange.updateMany({ where: { id: { in: undoes } }, data: { undoneBy: id } });
      await withSkillLocks(profile, names, () => {
        const changed = rows.find((row) => !isAsBefore(row));
        if (changed) throw justWritten(pathOf(changed));
        rows.forEach(commitFile);
      });
      return id;
    } finally {
      // If this fails, the next observer settles it from the same evidence.
      await settleChanges(ctx, profile).catch(() => undefined);
      announceChange(ctx, 'skills');
    }
  });
}

/** Does all that can fail before any file is touched, and gives the temporary file of a new text. */
function prepare(ctx: Context, edit: FileEdit): string | undefined {
  const file = pathOf(edit);
  if (!edit.after) return void withFileErrors(file, () => fs.accessSync(path.dirname(file), fs.constants.W_OK));
  ensureDirectory(path.dirname(file));
  const { tempPath } = stageFile(file, edit.after, `memdesk-${sha256(ctx.dataDirectory).slice(0, 8)}`);
  if (!edit.before && edit.mode) fs.chmodSync(tempPath, edit.mode);
  return tempPath;
}

function justWritten(file: string): AppError {
  const message = `${file} was changed just now, so nothing was written. Try again.`;
  return new AppError('file_changed', message, { path: file });
}
