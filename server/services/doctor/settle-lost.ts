import { resolveProfile } from '@/server/hermes/profiles';
import { AppError } from '@/server/rules/errors';
import type { Context } from '../context';
import { saveForDoctor } from './apply-fix';
import { findLost } from './list-lost';
import type { DismissInput, LostChange, LostItemInput, SaveLostInput } from './schemas';

/** Saves a lost memory, as drafted or in the owner's words. Either way it is not listed again. */
export async function saveLost(ctx: Context, input: SaveLostInput): Promise<LostChange> {
  const { draft, keys } = await findItem(ctx, input);
  const { target = draft.target, content = draft.text } = input;
  const revision = await saveForDoctor(ctx, input.profile, target, { action: 'add', content });
  await mark(ctx, keys, true);
  return { id: input.id, revision };
}

export async function dismissLost(ctx: Context, input: DismissInput): Promise<LostChange> {
  await mark(ctx, (await findItem(ctx, input)).keys, input.saved);
  return { id: input.id };
}

export async function undismissLost(ctx: Context, input: LostItemInput): Promise<LostChange> {
  const { profilePath, turnIds } = (await findItem(ctx, input)).keys;
  await (await ctx.db()).lostDismissal.deleteMany({ where: { profilePath, turnId: { in: turnIds } } });
  return { id: input.id };
}

async function findItem(ctx: Context, { id, ...input }: LostItemInput) {
  const profile = resolveProfile(ctx.home, input.profile);
  const group = (await findLost(ctx, profile)).groups.find((slips) => slips.some((slip) => slip.id === id));
  if (group) return { draft: group[0].draft, keys: { profilePath: profile.key, turnIds: group.map(({ id }) => id) } };
  const message = `Profile '${profile.name}' has no lost memory '${id}'. It may have been saved since; list them again.`;
  throw new AppError('lost_not_found', message, { id });
}

/** Marks every turn of the item, so that the mark outlives any one conversation that Hermes prunes. */
async function mark(ctx: Context, keys: { profilePath: string; turnIds: string[] }, saved: boolean): Promise<void> {
  const database = await ctx.db();
  for (const turnId of keys.turnIds) {
    const key = { profilePath: keys.profilePath, turnId };
    const create = { ...key, saved, createdAt: ctx.now() };
    await database.lostDismissal.upsert({ where: { profilePath_turnId: key }, create, update: { saved } });
  }
}
