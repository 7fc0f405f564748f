import path from 'node:path';
import { databaseInUse } from '@/server/hermes/database-files';
import { findGateway } from '@/server/hermes/gateway';
import { isDatabaseFile } from '@/server/hermes/home-files';
import { findInstall } from '@/server/hermes/install';
import { resolveProfile } from '@/server/hermes/profiles';
import { AppError } from '@/server/rules/errors';
import { truncate } from '@/server/rules/text';
import { findStoredFile, findStoredProfile, shelfOf } from '@/server/storage/restore-points';
import type { Context } from '../../context';
import { withInstallHeld } from '../runs';
import { pairProfiles } from './list-points';
import { prunePoints } from './prune-points';
import { SavedProfile } from './saved-profile';
import type { RestoredFile, RestoreFileInput } from './schemas';
import { takePoint } from './take-point';

/** Puts back one file, and saves the present one first. */
export async function restoreFile(ctx: Context, input: RestoreFileInput): Promise<RestoredFile> {
  const saved = findPointFile(ctx, input);
  const { point, profile } = saved;
  const subject = { profile: profile.name, path: input.path };
  return withInstallHeld(ctx, async () => {
    if (isDatabaseFile(input.path)) {
      // A gateway that has the file closed at this moment would go on to use it with what it remembers of the old one.
      const gateway = findGateway(ctx.home, profile, ctx.now());
      if (gateway) throw databaseInUse(path.join(profile.path, input.path), [gateway.pid]);
      return { ...subject, changed: true, notices: await saved.putBack(input.path, 'restore') };
    }
    const { now, differs } = await saved.versions(input.path);
    if (!differs) return { ...subject, changed: false, notices: [] };
    const install = findInstall(ctx.home, ctx.env);
    const request = { kind: 'restore', scope: 'no_databases', guards: input.path, install } as const;
    // With nothing to overwrite, a point would only push an older one out.
    const guard = now.length > 0 ? await takePoint(ctx, request) : undefined;
    const notices = await saved.putBack(input.path, 'restore');
    await prunePoints(ctx, point.id);
    return { ...subject, changed: true, savedPoint: guard?.id, notices };
  });
}

export function findPointFile(ctx: Context, input: RestoreFileInput): SavedProfile {
  const point = shelfOf(ctx).read(input.id);
  const profile = resolveProfile(ctx.home, input.profile);
  // Asked for by name, a file of a deleted profile may go into the one that now has its name.
  const namesake = pairProfiles(ctx, point).find((pair) => !pair.profile && pair.stored.name === profile.name);
  if (namesake && !findStoredProfile(point, profile)) namesake.stored.key = profile.key;
  if (findStoredFile(point, profile, input.path)) return new SavedProfile(ctx, point, profile);
  const subject = `${profile.name}/${truncate(input.path, 200)}`;
  const message = `Restore point ${point.id} has no ${subject}. "memdesk restore-points show ${point.id}" lists its files.`;
  throw new AppError('not_found', message, { subject });
}
