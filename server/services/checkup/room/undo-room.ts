import { readEntries } from '@/server/hermes/memory-file';
import { resolveProfile } from '@/server/hermes/profiles';
import { AppError } from '@/server/rules/errors';
import { without } from '@/server/rules/memory/changes';
import type { Target } from '@/server/rules/targets';
import type { Context } from '../../context';
import { findLandedRevision } from '../../memory/history/observe-store';
import { undoChange } from '../../memory/history/undo-change';
import { readMemory } from '../../memory/read-memory';
import { settleBatch } from './follow-undo';
import type { RoomUndone, UndoRoomInput } from './schemas';
import { findKeptSkills, skillsOf } from './side-effects';

/** Takes back a whole batch. Unlike history's undo, it also reaches one that only raised the limit. */
export async function undoRoom(ctx: Context, { id, force, ...input }: UndoRoomInput): Promise<RoomUndone> {
  const profile = resolveProfile(ctx.home, input.profile);
  const database = await ctx.db();
  const batch = await database.roomBatch.findFirst({
    where: { id, profilePath: profile.key, undoneAt: null },
    orderBy: { id: 'desc' },
  });
  if (!batch) {
    const which = id === undefined ? 'no batch' : `no batch ${id}`;
    throw new AppError('room_batch_not_found', `Profile '${profile.name}' has ${which} of Make room left to undo.`);
  }
  const target = batch.target as Target;
  const landed = await findLandedRevision(ctx, profile, target, batch.reference);
  const undone = landed === undefined ? undefined : await undoChange(ctx, { profile: profile.name, id: landed, force });
  if (!undone) {
    // A crash left the entries in both places. One that has been removed from the file since lives in its skill alone.
    const entries = readEntries(profile, target);
    const copies = skillsOf(batch).filter(({ content }) =>
      entries.some((entry) => content.endsWith(`---\n\n${entry}\n`)),
    );
    await settleBatch(ctx, profile, { ...batch, skills: JSON.stringify(copies) }, true);
  }
  const { used, limit } = readMemory(ctx, { profile: profile.name, target });
  const keptSkills = findKeptSkills(ctx, profile, batch);
  const removedSkills = without(
    skillsOf(batch).map(({ name }) => name),
    keptSkills,
  );
  return { target, revision: undone?.revision, changes: undone?.changes ?? [], used, limit, removedSkills, keptSkills };
}
