import type { Profile } from '@/server/hermes/profiles';
import type { FileEdit } from '@/server/hermes/skill-files';
import type { Database } from '@/server/storage/database';
import type { Context } from '../context';
import { findUndo, type Change } from './change-log';
import { writeFiles } from './write-files';

// A skill that Make room wrote is the only copy of an entry, so the two come and go together, from either history.

export const ROOM_EFFECT = 'room';

/** Adds or removes a batch's skills. Each time after the first is the undo of the time before. */
export async function writeBatchSkills(ctx: Context, profile: Profile, batch: number, edits: FileEdit[]) {
  const where = { decision: batch, cause: { not: 'approval' }, settled: true };
  const last = await (await ctx.db()).skillChange.findFirst({ where, orderBy: { id: 'desc' } });
  const origin = last ? { cause: 'undo' as const, undoes: [last.id] } : { cause: 'make_room' as const };
  await writeFiles(ctx, profile, edits, { ...origin, decision: batch });
}

/** The action whose undo takes this change back, if it is a batch's and both still stand. */
export async function findBatchAction(database: Database, change: Change): Promise<string | undefined> {
  if (change.cause === 'approval' || change.decision === null || (await findUndo(database, change))) return undefined;
  const where = { kind: ROOM_EFFECT, subject: change.decision };
  const last = await database.actionEffect.findFirst({ where, orderBy: { id: 'desc' } });
  return last?.on === change.files.some(({ afterHash }) => afterHash !== null) ? last.action : undefined;
}
