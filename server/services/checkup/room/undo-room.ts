import { resolveProfile } from '@/server/hermes/profiles';
import { listSkills } from '@/server/hermes/skills';
import { AppError } from '@/server/rules/errors';
import { without } from '@/server/rules/memory/changes';
import type { Target } from '@/server/rules/targets';
import { readBatchSkills } from '@/server/storage/json-columns';
import type { Context } from '../../context';
import { holdHistory } from '../../memory/actions/hold-history';
import { findActionOf } from '../../memory/actions/side-effects';
import { loadAction, undoAction } from '../../memory/actions/undo-action';
import { readMemory } from '../../memory/read-memory';
import { ROOM_EFFECT } from '../../skills/batch-skills';
import type { RoomUndone, UndoRoomInput } from './schemas';

/** History's undo, by the id of a batch. */
export function undoRoom(ctx: Context, { id, force, ...input }: UndoRoomInput): Promise<RoomUndone> {
  const profile = resolveProfile(ctx.home, input.profile);
  return holdHistory(ctx, async (ctx) => {
    const database = await ctx.db();
    const batch = await database.roomBatch.findFirst({
      where: { id, profilePath: profile.key, undoneAt: null },
      orderBy: { id: 'desc' },
    });
    const action = batch && (await findActionOf(database, ROOM_EFFECT, batch.id));
    if (!batch || !action) {
      const which = id === undefined ? 'no batch' : `no batch ${id}`;
      throw new AppError('room_batch_not_found', `Profile '${profile.name}' has ${which} of Make room left to undo.`);
    }
    const target = batch.target as Target;
    const writes = await undoAction(ctx, profile, await loadAction(database, action), force);
    const { revision, changes = [] } = writes.find((write) => write.target === target) ?? {};
    const { used, limit } = readMemory(ctx, { profile: profile.name, target });
    const names = readBatchSkills(batch.skills).map(({ name }) => name);
    const present = listSkills(profile, ctx.env).map(({ name }) => name);
    const removedSkills = without(names, present);
    return { target, revision, changes, used, limit, removedSkills, keptSkills: without(names, removedSkills) };
  });
}
