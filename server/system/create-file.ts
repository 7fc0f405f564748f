import fs from 'node:fs';
import path from 'node:path';
import { errnoOf, explainFileError } from './fs-errors';
import { stageFile, syncDirectory } from './write-file';

const NO_HARD_LINKS = ['EPERM', 'ENOTSUP', 'EOPNOTSUPP', 'ENOSYS', 'EISDIR'];

/** Makes a file appear whole, or returns false if the name is taken. Nothing is ever overwritten. */
export function createFileAtomic(file: string, content: string | Uint8Array): boolean {
  if (isTaken(file)) return false;
  const staged = stageFile(file, content, globalThis.crypto.randomUUID().slice(0, 8));
  try {
    // Unlike a rename, a link fails when the name was taken in the meantime.
    fs.linkSync(staged.tempPath, file);
    syncDirectory(path.dirname(file));
    return true;
  } catch (error) {
    if (isTaken(file)) return false;
    if (!NO_HARD_LINKS.includes(errnoOf(error) ?? '')) throw explainFileError(error, file);
    staged.commit();
    return true;
  } finally {
    staged.discard();
  }
}

/** True for a dangling symlink too. */
export function isTaken(file: string): boolean {
  return fs.lstatSync(file, { throwIfNoEntry: false }) !== undefined;
}
