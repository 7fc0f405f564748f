import { cloneInto, stageProfile } from '@/server/hermes/create-profile';
import { activeProfileName, resolveProfile } from '@/server/hermes/profiles';
import type { Context } from '../context';
import type { CreateProfileInput, ProfileView } from './schemas';

export async function createProfile(ctx: Context, input: CreateProfileInput): Promise<ProfileView> {
  const source = input.clone === undefined ? undefined : resolveProfile(ctx.home, input.clone);
  using staged = stageProfile(ctx.home, input.name);
  if (source) await cloneInto(staged.folder, source);
  const { name, path } = staged.commit();
  return { name, path, active: name === activeProfileName(ctx.home) };
}
