import path from 'node:path';
import { listPointIds, readPoint, shelfOf, tryReadPoint, type RestorePoint } from '@/server/storage/restore-points';
import { measure } from '@/server/system/disk';
import type { Context } from '../../context';
import { loadRuns, type Run } from '../runs';
import { healthOf } from './point-health';
import { pairProfiles } from './point-profiles';
import type { PointDetail, PointInput, PointList, PointView } from './schemas';

export async function listRestorePoints(ctx: Context): Promise<PointList> {
  const shelf = shelfOf(ctx);
  const runs = await loadRuns(ctx).catch(() => []);
  const points = listPointIds(shelf).map(async (id): Promise<PointView> => {
    const point = tryReadPoint(path.join(shelf, id));
    if (point?.id === id) return describePoint(ctx, point, runs);
    return {
      id,
      damaged: true,
      bytes: await measure(path.join(shelf, id)),
      conversations: false,
      profiles: [],
      health: 'broken',
      deletedProfiles: [],
    };
  });
  return { points: await Promise.all(points), folder: shelf };
}

export function newestPointId(ctx: Context): string | undefined {
  return listPointIds(shelfOf(ctx))[0];
}

export async function showRestorePoint(ctx: Context, { id }: PointInput): Promise<PointDetail> {
  const point = readPoint(shelfOf(ctx), id);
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
    bytes: files.reduce((sum, file) => sum + file.bytes, 0),
    conversations: files.some((file) => file.kind === 'conversations'),
    version: install?.version,
    commit: install?.commit,
    profiles: profiles.map((profile) => profile.name),
    health: healthOf(point, runs),
    deletedProfiles: pairProfiles(ctx, point).flatMap(({ stored, profile }) => (profile ? [] : stored.name)),
  };
}
