import fs from 'node:fs';
import { shelfAt, shelfOf, withPointsLock } from '@/server/storage/restore-points';
import type { FolderIdentity } from '@/server/system/folder-identity';
import { withFileErrors } from '@/server/system/fs-errors';
import { rename } from '@/server/system/rename';
import { ensureDirectory } from '@/server/system/write-file';
import type { Context } from '../../context';

/** Files the points and runs of a profile, or of a whole home, under its earlier identity. */
export async function mergePoints(ctx: Context, from: FolderIdentity, to: FolderIdentity): Promise<void> {
  const shelf = shelfOf(ctx);
  const destination = from.path === ctx.home.root ? shelfAt(ctx.dataDirectory, to.placeKey) : shelf;
  const isMoving = destination.folder !== shelf.folder;
  await withPointsLock(ctx.dataDirectory, () => {
    for (const point of shelf.points()) {
      const profiles = point.profiles.map((stored) => (stored.key === from.key ? { ...stored, key: to.key } : stored));
      // Two homes can each have a point from the same second.
      let { id } = point;
      for (let count = 100; isMoving && fs.existsSync(destination.at(id)); count++)
        id = `${point.id.slice(0, 15)}-${count}`;
      shelf.writeManifest(point.id, { ...point, id, profiles });
      ensureDirectory(destination.folder);
      withFileErrors(shelf.at(point.id), () => rename(shelf.at(point.id), destination.at(id)));
    }
  });
  await (await ctx.db()).updateRun.updateMany({ where: { homePath: from.placeKey }, data: { homePath: to.placeKey } });
}
