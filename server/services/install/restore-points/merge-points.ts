import fs from 'node:fs';
import path from 'node:path';
import { listPoints, shelfAt, shelfOf, withPointsLock, writeManifest } from '@/server/storage/restore-points';
import type { FolderIdentity } from '@/server/system/folder-identity';
import { withFileErrors } from '@/server/system/fs-errors';
import { rename } from '@/server/system/rename';
import { ensureDirectory } from '@/server/system/write-file';
import type { Context } from '../../context';

/** Files the points and runs of a profile, or of a whole home, under its earlier identity. */
export async function mergePoints(ctx: Context, from: FolderIdentity, to: FolderIdentity): Promise<void> {
  const shelf = shelfOf(ctx);
  const destination = from.path === ctx.home.root ? shelfAt(ctx.dataDirectory, to.placeKey) : shelf;
  await withPointsLock(ctx.dataDirectory, () => {
    for (const point of listPoints(shelf)) {
      const folder = path.join(shelf, point.id);
      const profiles = point.profiles.map((stored) => (stored.key === from.key ? { ...stored, key: to.key } : stored));
      // Two homes can each have a point from the same second.
      let { id } = point;
      for (let count = 100; destination !== shelf && fs.existsSync(path.join(destination, id)); count++)
        id = `${point.id.slice(0, 15)}-${count}`;
      writeManifest(folder, { ...point, id, profiles });
      ensureDirectory(destination);
      withFileErrors(folder, () => rename(folder, path.join(destination, id)));
    }
  });
  await (await ctx.db()).updateRun.updateMany({ where: { homePath: from.placeKey }, data: { homePath: to.placeKey } });
}
