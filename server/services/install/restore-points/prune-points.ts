import fs from 'node:fs';
import { STATE_DB } from '@/server/hermes/home-files';
import { describeInstall } from '@/server/hermes/install';
import { Toolbox } from '@/server/hermes/updater/toolbox';
import { AppError } from '@/server/rules/errors';
import { shelfOf, withPointsLock, type RestorePoint, type Shelf } from '@/server/storage/restore-points';
import type { Context } from '../../context';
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
    const shelf = shelfOf(ctx);
    const automatic = shelf.points().filter((point) => point.kind !== 'manual');
    for (const point of automatic.slice(AUTOMATIC_POINTS)) if (!isNeeded(point)) await discard(ctx, point.id);
    const heavy = automatic.slice(0, AUTOMATIC_POINTS).filter((point) => describePoint(ctx, point).conversations);
    for (const point of heavy.slice(POINTS_WITH_CONVERSATIONS)) if (!isNeeded(point)) dropConversations(shelf, point);
  });
}

export async function deletePoint(ctx: Context, { id }: PointInput): Promise<PointInput> {
  await assertDeletable(ctx, { id });
  await discardPoint(ctx, id);
  return { id };
}

export async function assertDeletable(ctx: Context, { id }: PointInput): Promise<void> {
  shelfOf(ctx).assertHas(id);
  if ((await assertIdle(ctx)).some((run) => run.restorePoint === id)) {
    const message = `Restore point ${id} is the way back from an interrupted update. Finish, roll back or dismiss that first.`;
    throw new AppError('restore_point_needed', message, { id });
  }
}

export function discardPoint(ctx: Context, id: string): Promise<void> {
  return withPointsLock(ctx.dataDirectory, () => discard(ctx, id));
}

async function discard(ctx: Context, id: string): Promise<void> {
  const shelf = shelfOf(ctx);
  shelf.assertHas(id);
  const directory = shelf.tryRead(id)?.install?.directory;
  await shelf.remove(id);
  if (directory && describeInstall(ctx, directory).mayChange) await new Toolbox(ctx, directory).git.unpin(id);
}

function dropConversations(shelf: Shelf, point: RestorePoint): void {
  for (const profile of point.profiles) profile.files = profile.files.filter((file) => file.path !== STATE_DB);
  shelf.writeManifest(point.id, point);
  for (const { name } of point.profiles) fs.rmSync(shelf.storedPath(point.id, name, STATE_DB), { force: true });
}
