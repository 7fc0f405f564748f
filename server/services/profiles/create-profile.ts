import { createProfileFolder } from '@/server/hermes/create-profile';
import { activeProfileName } from '@/server/hermes/profiles';
import type { Context } from '../context';
import type { ProfileView } from './schemas';

export function createProfile(ctx: Context, input: { name: string }): ProfileView {
  const { name, path } = createProfileFolder(ctx.home, input.name);
  return { name, path, active: name === activeProfileName(ctx.home) };
}
