import { resolveProfile, type Profile } from '@/server/hermes/profiles';
import { AppError } from '@/server/rules/errors';
import type { Context } from '../context';
import { applyOperations } from '../memory/apply-operations';
import { findLost, type LostGroup } from './list-lost';
import type { DismissInput, LostChange, LostItemInput, SaveLostInput } from './schemas';

/** Saves a lost memory, as drafted or in the owner's words. Either way it is not listed again. */
export async function saveLost(ctx: Context, input: SaveLostInput): Promise<LostChange> {
  const profile = resolveProfile(ctx.home, input.profile);
  const group = await findGroup(ctx, profile, input.id);
  const [{ draft }] = group;
  const operations = [{ action: 'add' as const, content: input.content ?? draft.text }];
  const payload = { target: input.target ?? draft.target, operations, batch: false };
  const { revision } = await applyOperations(ctx, profile.name, payload, { cause: 'doctor' });
  await mark(ctx, profile, group, true);
  return { id: input.id, revision };
}

export async function dismissLost(ctx: Context, input: DismissInput): Promise<LostChange> {
  const profile = resolveProfile(ctx.home, input.profile);
  await mark(ctx, profile, await findGroup(ctx, profile, input.id), input.saved);
  return { id: input.id };
}

export async function undismissLost(ctx: Context, input: LostItemInput): Promise<LostChange> {
  const profile = resolveProfile(ctx.home, input.profile);
  const ids = (await findGroup(ctx, profile, input.id)).map(({ id }) => id);
  await (await ctx.db()).lostDismissal.deleteMany({ where: { profilePath: profile.key, turnId: { in: ids } } });
  return { id: input.id };
}

async function findGroup(ctx: Context, profile: Profile, id: string): Promise<LostGroup> {
  const group = (await findLost(ctx, profile)).groups.find((slips) => slips.some((slip) => slip.id === id));
  if (group) return group;
  const message = `Profile '${profile.name}' has no lost memory '${id}'. It may have been saved since; list them again.`;
  throw new AppError('lost_not_found', message, { id });
}

/** Marks every turn of the group, so that the mark outlives any one conversation that Hermes prunes. */
async function mark(ctx: Context, profile: Profile, group: LostGroup, saved: boolean): Promise<void> {
  const database = await ctx.db();
  for (const { id } of group) {
    const key = { profilePath: profile.key, turnId: id };
    const create = { ...key, saved, createdAt: ctx.now() };
    await database.lostDismissal.upsert({ where: { profilePath_turnId: key }, create, update: { saved } });
  }
}
