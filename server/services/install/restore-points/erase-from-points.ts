import fs from 'node:fs';
import path from 'node:path';
import { meansDamage } from '@/server/hermes/database-files';
import { isDatabaseFile, totalBytes } from '@/server/hermes/home-files';
import { holdsKeys } from '@/server/hermes/rewrite-files';
import { decodeLeniently } from '@/server/rules/encoding';
import { holdsAnywhere } from '@/server/rules/rewrite-text';
import { listShelves, withPointsLock, type RestorePoint, type Shelf } from '@/server/storage/restore-points';
import { rewriteDatabase, surveyDatabase, type Survey } from '@/server/storage/rewrite-database';
import { fileIncludes, hashFile, listFilesUnder } from '@/server/system/disk';
import { withFileErrors } from '@/server/system/fs-errors';
import { rename } from '@/server/system/rename';
import { writeFileAtomic } from '@/server/system/write-file';
import { startMeter, type Meter } from '../../background/progress';
import type { Context } from '../../context';
import type { Eraser } from '../../eraser';
import { rewriteBytes } from './copy-profile';

/** Writes the new version of a stored file to the path that it is given. */
type Rewriter = (temporary: string) => void;

/** Rewrites the files of every home's points, and keeps their checksums true. */
export async function eraseFromPoints(ctx: Context, eraser: Eraser): Promise<void> {
  if (listShelves(ctx.dataDirectory).length === 0) return;
  await withPointsLock(ctx.dataDirectory, async () => {
    const shelves = listShelves(ctx.dataDirectory);
    if (!eraser.dryRun) for (const shelf of shelves) await shelf.clearLitter();
    const points = shelves.flatMap((shelf) => shelf.ids().map((id) => ({ shelf, id })));
    const files = points.flatMap(({ shelf, id }) => listFilesUnder(shelf.at(id)));
    const meter = startMeter(ctx, 'points', totalBytes(files.map((file) => ({ bytes: fs.statSync(file).size }))));
    for (const { shelf, id } of points) await eraseFromPoint(shelf, id, eraser, meter);
  });
}

/** Goes by what is in the folder, and not by the manifest, so that a damaged point is covered too. */
async function eraseFromPoint(shelf: Shelf, id: string, eraser: Eraser, meter: Meter): Promise<void> {
  const point = shelf.tryRead(id);
  const label = point?.label && eraser.blank(point.label);
  if (point && label !== point.label) {
    eraser.changed('point', { location: id });
    if (!eraser.dryRun) shelf.writeManifest(id, Object.assign(point, { label }));
  }
  for (const file of listFilesUnder(shelf.at(id))) {
    const [top, profile, ...parts] = path.relative(shelf.at(id), file).split(path.sep);
    if (point && top !== 'profiles') continue;
    const name = parts.join('/');
    const location = `${id} ${profile ?? top}/${name}`;
    const { size } = fs.statSync(file);
    const survey = isDatabaseFile(name) ? trySurvey(file, eraser, meter) : undefined;
    const rewriter = survey
      ? await planDatabase(file, survey, eraser, location)
      : planFile(file, name, eraser, location);
    if (rewriter && !eraser.dryRun) await replaceFile(shelf, id, point, file, rewriter);
    meter.passed(size);
  }
}

async function planDatabase(file: string, { changed, left }: Survey, eraser: Eraser, location: string) {
  for (const { table, name } of left) eraser.leave(`${location}: ${table}.${name}`);
  // A row that Hermes deleted can still lie in a free page.
  if (changed.length === 0 && (left.length > 0 || !(await fileIncludes(file, eraser.text)))) return undefined;
  eraser.changed('point', { location, quote: left.length === 0 });
  return (temporary: string) => rewriteDatabase(temporary, changed, eraser.blank);
}

function planFile(file: string, name: string, eraser: Eraser, location: string): Rewriter | undefined {
  const bytes = withFileErrors(file, () => fs.readFileSync(file));
  const rewritten = rewriteBytes(name, bytes, eraser.blank);
  if (rewritten !== bytes) eraser.changed('point', { location, quote: !holdsKeys(name) });
  if (holdsAnywhere(decodeLeniently(rewritten), eraser.blank)) eraser.leave(location);
  return rewritten === bytes ? undefined : (temporary) => writeFileAtomic(temporary, rewritten);
}

async function replaceFile(
  shelf: Shelf,
  id: string,
  point: RestorePoint | undefined,
  file: string,
  rewriter: Rewriter,
) {
  // Beside the points, where `clearLitter` finds it after a crash.
  const temporary = shelf.at('.erasing');
  withFileErrors(file, () => fs.copyFileSync(file, temporary));
  rewriter(temporary);

  const listed = point?.profiles.flatMap(({ name, files }) =>
    files.filter((entry) => shelf.storedPath(id, name, entry.path) === file),
  )[0];
  const [before, after] = [await hashFile(file), await hashFile(temporary)];
  // A file that was damaged must stay known as such.
  const entry = listed && [listed.sha256, listed.nextSha256].includes(before) ? listed : undefined;
  const record = (change: object) => {
    if (!point || !entry) return;
    Object.assign(entry, change);
    shelf.writeManifest(id, point);
  };
  record({ sha256: before, nextSha256: after });
  withFileErrors(file, () => rename(temporary, file));
  record({ sha256: after, nextSha256: undefined, bytes: fs.statSync(file).size });
}

/** Undefined for a database that is too damaged to open. It is then treated as plain bytes. */
function trySurvey(file: string, eraser: Eraser, meter: Meter): Survey | undefined {
  try {
    return surveyDatabase(file, eraser.blank, meter.within);
  } catch (error) {
    if (meansDamage(error)) return undefined;
    throw error;
  }
}
