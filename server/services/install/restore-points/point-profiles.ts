import { listProfiles, type Profile } from '@/server/hermes/profiles';
import { findStoredProfile, type RestorePoint, type StoredProfile } from '@/server/storage/restore-points';
import type { Context } from '../../context';

/** A point's profiles, each with the profile that it is today, under whatever name. A deleted one has none. */
export function pairProfiles(ctx: Context, point: RestorePoint): { stored: StoredProfile; profile?: Profile }[] {
  const profiles = listProfiles(ctx.home);
  return point.profiles.map((stored) => ({
    stored,
    profile: profiles.find((profile) => findStoredProfile(point, profile) === stored),
  }));
}
