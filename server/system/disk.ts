import { createHash } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { explainFileError, withFileErrors } from './fs-errors';
import { ensureDirectory, syncDirectory } from './write-file';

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

/** Writes a new file, and gives the checksum of what was sent to it. */
export async function writeHashed(file: string, chunks: AsyncIterable<string | Buffer>, mode = 0o600): Promise<string> {
  const hash = createHash('sha256');
  async function* hashed() {
    for await (const chunk of chunks) {
      hash.update(chunk);
      yield chunk;
    }
  }
  ensureDirectory(path.dirname(file));
  try {
    await fs.promises.writeFile(file, hashed(), { flag: 'wx', mode });
  } catch (error) {
    throw explainFileError(error, (error as NodeJS.ErrnoException).path ?? file);
  }
  return hash.digest('hex');
}

export async function fileIncludes(file: string, text: string): Promise<boolean> {
  const wanted = Buffer.from(text);
  let window = Buffer.alloc(0);
  for await (const chunk of fs.createReadStream(file, { highWaterMark: 1 << 20 })) {
    window = Buffer.concat([window.subarray(-wanted.length), chunk as Buffer]);
    if (window.includes(wanted)) return true;
  }
  return false;
}

/** At any depth. Links are passed over. */
export function listFilesUnder(folder: string): string[] {
  return withFileErrors(folder, () => fs.readdirSync(folder, { withFileTypes: true })).flatMap((entry) => {
    const place = path.join(folder, entry.name);
    return entry.isDirectory() ? listFilesUnder(place) : entry.isFile() ? [place] : [];
  });
}

/** Puts a folder of new files safely on the disk. All at the end is far quicker than each as it is written. */
export async function syncFolder(folder: string): Promise<void> {
  for (const entry of withFileErrors(folder, () => fs.readdirSync(folder, { withFileTypes: true }))) {
    const place = path.join(folder, entry.name);
    if (entry.isDirectory()) await syncFolder(place);
    if (!entry.isFile()) continue;
    try {
      // Windows syncs only what is open for writing, which a read-only file cannot be.
      const handle = await fs.promises.open(place, 'r+').catch(() => fs.promises.open(place, 'r'));
      await handle.sync().finally(() => handle.close());
    } catch (error) {
      throw explainFileError(error, place);
    }
  }
  syncDirectory(folder);
}
