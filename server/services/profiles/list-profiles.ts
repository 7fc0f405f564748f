import { activeProfileName, listProfiles, resolveProfile } from '@/server/hermes/profiles';
import type { Context } from '../context';
import type { ProfileView } from './schemas';

export function describeProfiles(ctx: Context): { profiles: ProfileView[] } {
  const active = activeProfileName(ctx.home);
  return { profiles: listProfiles(ctx.home).map(({ name, path }) => ({ name, path, active: name === active })) };
}

/** The name of the profile asked for, or else of the active one. Throws if it does not exist. */
export function chooseProfile(ctx: Context, name?: string): string {
  return resolveProfile(ctx.home, name).name;
}
