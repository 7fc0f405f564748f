import { createHash } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { explainFileError, withFileErrors } from './fs-errors';

/** The space that we may use on the disk where a path is, or would be. */
export function freeBytes(place: string): number {
  if (!fs.existsSync(place) && place !== path.dirname(place)) return freeBytes(path.dirname(place));
  const { bavail, bsize } = withFileErrors(place, () => fs.statfsSync(place));
  return bavail * bsize;
}

/** The size of a file or folder. Links are not followed, and what cannot be read counts as nothing. */
export async function measure(place: string, except: readonly string[] = []): Promise<number> {
  const stats = except.includes(place) ? undefined : await fs.promises.lstat(place).catch(() => undefined);
  if (!stats?.isDirectory()) return stats?.size ?? 0;
  const names = await fs.promises.readdir(place).catch(() => []);
  const sizes = await Promise.all(names.map((name) => measure(path.join(place, name), except)));
  return sizes.reduce((sum, size) => sum + size, 0);
}

export async function hashFile(file: string): Promise<string> {
  const hash = createHash('sha256');
  try {
    for await (const chunk of fs.createReadStream(file, { highWaterMark: 1 << 20 })) hash.update(chunk as Buffer);
  } catch (error) {
    throw explainFileError(error, file);
  }
  return hash.digest('hex');
}
