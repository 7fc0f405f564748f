import { diff3Merge } from 'node-diff3';
import type { Profile } from '@/server/hermes/profiles';
import { listSkillFiles, pathOf, readSkillFile, sameBytes, type FileEdit } from '@/server/hermes/skill-files';
import { listSkills } from '@/server/hermes/skills';
import { decodeUtf8 } from '@/server/rules/encoding';
import { blockedSkill, skillChanged, skillExists } from '@/server/rules/skills/faults';
import { SKILL_FILE, SOUL_FILE } from '@/server/rules/skills/names';
import { normalizeNewlines } from '@/server/rules/text';
import { ERASED_MARK } from '@/server/storage/erasures';
import type { SkillFileChange } from '@/server/storage/generated/client';
import { sha256 } from '@/server/system/hash';
import type { Context } from '../context';
import { loadEdit, locateRow, type Change } from './change-log';
import { writeFiles } from './write-files';

/**
 * Works out how to take changes back, newest first, and keep all that came after them. Throws if that cannot be.
 * With `force`, a file that has changed in the same place goes back whole.
 */
export async function planRevert(
  ctx: Context,
  profile: Profile,
  changes: readonly Change[],
  force = false,
): Promise<FileEdit[]> {
  const database = await ctx.db();
  const planned = new Map<string, FileEdit>();
  for (const row of changes.toSorted((a, b) => b.id - a.id).flatMap(({ files }) => files)) {
    const recorded = locateRow(profile, await loadEdit(database, row));
    const onDisk = readSkillFile(recorded);
    const edit = planned.get(pathOf(recorded)) ?? { ...recorded, before: onDisk, after: onDisk };
    planned.set(pathOf(recorded), { ...edit, after: revert(row, recorded, edit.after, force) });
  }
  const edits = [...planned.values()].filter(({ before, after }) => !sameBytes(before, after));
  assertWholeSkills(ctx, profile, edits, force);
  return edits;
}

export async function revertChanges(ctx: Context, profile: Profile, changes: readonly Change[], force = false) {
  const edits = await planRevert(ctx, profile, changes, force);
  return { edits, id: await writeFiles(ctx, profile, edits, { cause: 'undo', undoes: changes.map(({ id }) => id) }) };
}

function revert(row: SkillFileChange, { before, after }: FileEdit, now: Buffer | undefined, force: boolean) {
  const hash = now ? sha256(now) : null;
  if (hash === row.beforeHash) return now;
  const isIntact = !before || sha256(before) === row.beforeHash;
  if (hash === row.afterHash && isIntact) return before;
  const merged = before && after && now && merge(now, after, before);
  if (merged && countBlanks(merged) <= countBlanks(now)) return merged;
  if (!force && hash !== row.afterHash) throw skillChanged(row.skill);
  if (!isIntact) throw blockedSkill(row.skill, 'erased', row.file);
  return before;
}

/** Makes in `now` the change that leads from `from` to `to`. Undefined if both touch the same lines. */
function merge(now: Buffer, from: Buffer, to: Buffer): Buffer | undefined {
  const [ours, base, theirs] = [now, from, to].map(decodeUtf8);
  if (ours === undefined || base === undefined || theirs === undefined) return undefined;
  const linesOf = (text: string) => normalizeNewlines(text).split('\n');
  const regions = diff3Merge(linesOf(ours), linesOf(base), linesOf(theirs));
  if (regions.some(({ conflict }) => conflict)) return undefined;
  return Buffer.from(regions.flatMap(({ ok }) => ok ?? []).join(ours.includes('\r\n') ? '\r\n' : '\n'));
}

function countBlanks(bytes: Buffer): number {
  return bytes.toString().split(ERASED_MARK).length - 1;
}

/** An undo leaves no files without their SKILL.md, and no two skills of one name. */
function assertWholeSkills(ctx: Context, profile: Profile, edits: readonly FileEdit[], force: boolean): void {
  const folders = new Map(edits.filter(({ skill }) => skill !== SOUL_FILE).map(({ folder, skill }) => [folder, skill]));
  const isRemoved = (file: string) => edits.some((edit) => !edit.after && pathOf(edit) === file);
  for (const [folder, skill] of folders) {
    const own = edits.filter((edit) => edit.folder === folder);
    const left = new Set(Object.values(listSkillFiles(folder)).flat());
    for (const { file, after } of own) left[after ? 'add' : 'delete'](file);
    if (!force && !left.has(SKILL_FILE) && [...left].some((file) => !file.startsWith('.'))) throw skillChanged(skill);
    if (!own.some(({ file, before }) => file === SKILL_FILE && !before)) continue;
    const twin = listSkills(profile, ctx.env).find(({ name, path }) => name === skill && !isRemoved(path));
    if (twin) throw skillExists(skill, twin.path);
  }
}
