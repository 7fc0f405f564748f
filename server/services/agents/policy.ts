import { listProfiles, resolveProfile } from '@/server/hermes/profiles';
import { readSearchProfiles } from '@/server/storage/json-columns';
import type { Context } from '../context';
import type { ProfileInput } from '../schemas';
import type { PolicyInput, PolicyView } from './schemas';

export async function readPolicy(ctx: Context, input: ProfileInput): Promise<PolicyView> {
  const profilePath = resolveProfile(ctx.home, input.profile).key;
  const row = await (await ctx.db()).agentPolicy.findUnique({ where: { profilePath } });
  const granted = readSearchProfiles(row?.searchProfiles ?? '[]');
  const searchable = listProfiles(ctx.home).filter(({ key }) => granted.includes(key));
  return { shared: row?.shared ?? false, searchProfiles: searchable.map(({ name }) => name) };
}

/** Changes the fields that are given, and keeps the other. */
export async function changePolicy(ctx: Context, input: PolicyInput): Promise<PolicyView> {
  const profilePath = resolveProfile(ctx.home, input.profile).key;
  const granted = input.searchProfiles
    ?.map((name) => resolveProfile(ctx.home, name).key)
    .filter((key) => key !== profilePath);
  const update = { shared: input.shared, searchProfiles: granted && JSON.stringify(granted) };
  await (await ctx.db()).agentPolicy.upsert({ where: { profilePath }, update, create: { profilePath, ...update } });
  return readPolicy(ctx, input);
}
