import fs from 'node:fs';
import path from 'node:path';
import { STATE_DB } from '@/server/hermes/home-files';
import { unpinCommit } from '@/server/hermes/updater/checkout';
import { AppError } from '@/server/rules/errors';
import {
  listPoints,
  pointFolder,
  removePoint,
  shelfOf,
  storedPath,
  tryReadPoint,
  withPointsLock,
  writeManifest,
  type RestorePoint,
} from '@/server/storage/restore-points';
import type { Context } from '../../context';
import { mayChangeInstall, openToolbox } from '../open-toolbox';
import { assertIdle, loadRuns } from '../runs';
import { describePoint } from './list-points';
import type { PointInput } from './schemas';

const AUTOMATIC_POINTS = 10;
const POINTS_WITH_CONVERSATIONS = 2;

/** Thins out the automatic points, but for the last update's, the last rollback's, a run's and the one `inUse`. */
export async function prunePoints(ctx: Context, inUse?: string): Promise<void> {
  const runs = await loadRuns(ctx);
  const needed = [runs.find((run) => run.outcome === 'updated'), ...runs.filter((run) => run.state !== 'done')];
  const lastRollback = runs.find((run) => run.savedPoint);
  const kept = [...needed.map((run) => run?.restorePoint), lastRollback?.savedPoint, inUse];
  const isNeeded = (point: RestorePoint) => kept.includes(point.id);
  await withPointsLock(ctx.dataDirectory, async () => {
    const automatic = listPoints(shelfOf(ctx)).filter((point) => point.kind !== 'manual');
    for (const point of automatic.slice(AUTOMATIC_POINTS)) if (!isNeeded(point)) await discard(ctx, point.id);
    const heavy = automatic.slice(0, AUTOMATIC_POINTS).filter((point) => describePoint(ctx, point).conversations);
    for (const point of heavy.slice(POINTS_WITH_CONVERSATIONS)) if (!isNeeded(point)) dropConversations(ctx, point);
  });
}

export async function deletePoint(ctx: Context, { id }: PointInput): Promise<PointInput> {
  await assertDeletable(ctx, { id });
  await discardPoint(ctx, id);
  return { id };
}

export async function assertDeletable(ctx: Context, { id }: PointInput): Promise<void> {
  pointFolder(shelfOf(ctx), id);
  await assertIdle(ctx);
  if ((await loadRuns(ctx)).some((run) => run.state === 'interrupted' && run.restorePoint === id)) {
    const message = `Restore point ${id} is the way back from an interrupted update. Finish, roll back or dismiss that first.`;
    throw new AppError('restore_point_needed', message, { id });
  }
}

export function discardPoint(ctx: Context, id: string): Promise<void> {
  return withPointsLock(ctx.dataDirectory, () => discard(ctx, id));
}

async function discard(ctx: Context, id: string): Promise<void> {
  const directory = tryReadPoint(pointFolder(shelfOf(ctx), id))?.install?.directory;
  await removePoint(shelfOf(ctx), id);
  if (directory && mayChangeInstall(ctx, directory)) await unpinCommit(openToolbox(ctx, directory), id);
}

function dropConversations(ctx: Context, point: RestorePoint): void {
  const folder = path.join(shelfOf(ctx), point.id);
  const profiles = point.profiles.map((profile) => ({
    ...profile,
    files: profile.files.filter((file) => file.path !== STATE_DB),
  }));
  writeManifest(folder, { ...point, profiles });
  for (const { name } of profiles) fs.rmSync(storedPath(folder, name, { path: STATE_DB }), { force: true });
}
