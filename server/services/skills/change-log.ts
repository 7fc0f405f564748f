import path from 'node:path';
import type { Profile } from '@/server/hermes/profiles';
import type { FileEdit, SkillFile } from '@/server/hermes/skill-files';
import { withWriteLock, type Database, type Transaction } from '@/server/storage/database';
import type { SkillChange, SkillFileChange } from '@/server/storage/generated/client';
import { sha256 } from '@/server/system/hash';
import { isWithin } from '@/server/system/paths';
import type { Context } from '../context';
import { blankErased } from '../memory/history/content';

export type Change = SkillChange & { files: SkillFileChange[] };
export type FileRow = SkillFile & Pick<Partial<SkillFileChange>, 'beforeHash' | 'afterHash' | 'mode' | 'tempFile'>;

export interface Origin {
  cause: 'baseline' | 'outside' | 'approval' | 'edit' | 'make_room' | 'undo';
  /** An approval's decision. With any other cause, a batch of Make room. */
  decision?: number;
  proposedBy?: string;
}

export const WITH_FILES = { files: { orderBy: { id: 'asc' } } } as const;

/** Gives the hash under which the bytes are kept. */
export async function keepText(database: Transaction, bytes: Buffer | undefined): Promise<string | null> {
  if (!bytes) return null;
  const hash = sha256(bytes);
  const content = await blankErased(database, bytes);
  await database.$executeRaw`INSERT OR IGNORE INTO SkillText (hash, content) VALUES (${hash}, ${content})`;
  return hash;
}

/** The texts that the rows name must be kept first. One of our own writes starts unsettled. */
export function logChange(
  ctx: Context,
  database: Database,
  profile: Profile,
  origin: Origin,
  rows: readonly FileRow[],
) {
  const isOutside = origin.cause === 'baseline' || origin.cause === 'outside';
  const data = rows.map(({ skill, folder, file, beforeHash, afterHash, mode, tempFile }) => {
    const stored = isWithin(profile.path, folder) ? path.relative(profile.path, folder) : folder;
    return [skill, stored, file, beforeHash, afterHash, mode, tempFile];
  });
  const change = {
    ...origin,
    profilePath: profile.key,
    actorKind: isOutside ? 'outside' : 'owner',
    settled: isOutside,
    createdAt: ctx.now(),
  };
  return withWriteLock(database, async (transaction) => {
    const { id } = await transaction.skillChange.create({ data: change, select: { id: true } });
    // A first look has thousands of rows, and Prisma's compiler never gives back what a large query makes it take.
    await transaction.$executeRaw`
      INSERT INTO SkillFileChange (changeId, skill, folder, file, beforeHash, afterHash, mode, tempFile)
      SELECT ${id}, value ->> 0, value ->> 1, value ->> 2, value ->> 3, value ->> 4, value ->> 5, value ->> 6
      FROM json_each(${JSON.stringify(data)}) ORDER BY key`;
    return { id };
  });
}

export function locateRow<Row extends SkillFile>(profile: Profile, row: Row): Row {
  return { ...row, folder: path.resolve(profile.path, row.folder) };
}

/** The recorded texts, which may have had something erased from them. */
export async function loadEdit(database: Database, row: SkillFileChange): Promise<FileEdit> {
  const load = async (hash: string | null) =>
    hash === null ? undefined : Buffer.from((await database.skillText.findUniqueOrThrow({ where: { hash } })).content);
  const { skill, folder, file, beforeHash, afterHash, mode } = row;
  return { skill, folder, file, before: await load(beforeHash), after: await load(afterHash), mode: mode ?? undefined };
}

/** The undo that has taken this change back, unless that was undone in turn. */
export async function findUndo(database: Database, { undoneBy }: SkillChange): Promise<Change | undefined> {
  if (undoneBy === null) return undefined;
  const undo = await database.skillChange.findFirst({ where: { id: undoneBy, settled: true }, include: WITH_FILES });
  return undo && !(await findUndo(database, undo)) ? undo : undefined;
}
