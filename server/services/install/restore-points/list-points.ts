import { totalBytes } from '@/server/hermes/home-files';
import { listProfiles } from '@/server/hermes/profiles';
import { findStoredProfile, shelfOf, type RestorePoint } from '@/server/storage/restore-points';
import { measure } from '@/server/system/disk';
import type { Context } from '../../context';
import { loadRuns, type Run } from '../runs';
import type { PointDetail, PointInput, PointList, PointView } from './schemas';

export async function listRestorePoints(ctx: Context): Promise<PointList> {
  const shelf = shelfOf(ctx);
  const runs = await loadRuns(ctx).catch(() => []);
  const points = shelf.ids().map(async (id): Promise<PointView> => {
    const point = shelf.tryRead(id);
    if (point?.id === id) return describePoint(ctx, point, runs);
    const bytes = await measure(shelf.at(id));
    return { id, damaged: true, bytes, conversations: false, profiles: [], health: 'broken', deletedProfiles: [] };
  });
  return { points: await Promise.all(points), folder: shelf.folder };
}

export function newestPointId(ctx: Context): string | undefined {
  return shelfOf(ctx).ids()[0];
}

export async function showRestorePoint(ctx: Context, { id }: PointInput): Promise<PointDetail> {
  const point = shelfOf(ctx).read(id);
  const files = pairProfiles(ctx, point).flatMap(({ stored, profile = stored }) =>
    stored.files.map(({ path: file, kind, bytes }) => ({ profile: profile.name, path: file, kind, bytes })),
  );
  return { ...describePoint(ctx, point, await loadRuns(ctx).catch(() => [])), files };
}

export function describePoint(ctx: Context, point: RestorePoint, runs: readonly Run[] = []): PointView {
  const { id, kind, label, createdAt, install, profiles } = point;
  const files = profiles.flatMap((profile) => profile.files);
  return {
    id,
    damaged: false,
    kind,
    label,
    createdAt,
    bytes: totalBytes(files),
    conversations: files.some((file) => file.kind === 'conversations'),
    version: install?.version,
    commit: install?.commit,
    profiles: profiles.map((profile) => profile.name),
    health: healthOf(point, runs),
    deletedProfiles: pairProfiles(ctx, point).flatMap(({ stored, profile }) => (profile ? [] : stored.name)),
  };
}

/** What an update saved before it undid itself is broken, even if it imports. */
export function healthOf({ id, health }: RestorePoint, runs: readonly Run[]) {
  return runs.some((run) => run.kind === 'update' && run.savedPoint === id) ? 'broken' : (health ?? 'unchecked');
}

/** A point's profiles, each with the profile that it is today, under whatever name. A deleted one has none. */
export function pairProfiles(ctx: Context, point: RestorePoint) {
  const profiles = listProfiles(ctx.home);
  return point.profiles.map((stored) => ({
    stored,
    profile: profiles.find((profile) => findStoredProfile(point, profile) === stored),
  }));
}
