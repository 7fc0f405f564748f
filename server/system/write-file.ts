import fs from 'node:fs';
import path from 'node:path';
import { errnoOf, explainFileError, withFileErrors } from './fs-errors';
import { isLink, isTaken, statOf } from './read-file';
import { rename } from './rename';

const NO_HARD_LINKS = ['EPERM', 'ENOTSUP', 'EOPNOTSUPP', 'ENOSYS', 'EISDIR'];

/** New content that is safely on disk beside its file, one rename away from replacing it. */
export interface StagedFile {
  tempPath: string;
  commit(): void;
  discard(): void;
}

/** Replaces a file whole or not at all. Mode, owner and symlinks survive; a new file is owner-only. */
export function writeFileAtomic(file: string, content: string | Uint8Array): void {
  const staged = stageFile(file, content);
  try {
    staged.commit();
  } catch (error) {
    staged.discard();
    throw error;
  }
}

/** Makes a file appear whole, or returns false if the name is taken. Nothing is ever overwritten. */
export function createFileAtomic(file: string, content: string | Uint8Array): boolean {
  if (isTaken(file)) return false;
  const staged = stageFile(file, content);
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

/** `tag` names the temporary file. Reusing a tag, under a lock, also clears what a crash left behind. */
export function stageFile(file: string, content: string | Uint8Array, tag = randomTag()): StagedFile {
  return withFileErrors(file, () => {
    const destination = followLinks(file);
    const directory = path.dirname(destination);
    const tempPath = path.join(directory, `.${path.basename(destination)}.${tag}.tmp`);
    const existing = statOf(destination);
    // A rename would get past a read-only file, which its owner made so on purpose.
    if (existing) fs.accessSync(destination, fs.constants.W_OK);
    const discard = () => fs.rmSync(tempPath, { force: true });
    discard();
    const descriptor = fs.openSync(tempPath, 'wx', 0o600);
    try {
      fs.writeFileSync(descriptor, content);
      copyOwner(descriptor, existing ?? fs.statSync(directory));
      if (existing) fs.fchmodSync(descriptor, existing.mode & 0o7777);
      fs.fsyncSync(descriptor);
    } catch (error) {
      discard();
      throw error;
    } finally {
      fs.closeSync(descriptor);
    }
    const commit = () => {
      withFileErrors(file, () => rename(tempPath, destination));
      syncDirectory(directory);
    };
    return { tempPath, commit, discard };
  });
}

export function randomTag(): string {
  return globalThis.crypto.randomUUID().slice(0, 8);
}

/** Creates missing folders, owner-only and belonging to whoever owns the folder above. */
export function ensureDirectory(directory: string): void {
  if (statOf(directory)) return;
  const parent = path.dirname(directory);
  ensureDirectory(parent);
  withFileErrors(directory, () => {
    fs.mkdirSync(directory, { mode: 0o700, recursive: true });
    const { uid, gid } = fs.statSync(parent);
    if (process.getuid?.() === 0) fs.chownSync(directory, uid, gid);
  });
}

/** Run as root, we would otherwise leave owner-only files that lock Hermes out. */
export function copyOwner(descriptor: number, { uid, gid }: { uid: number; gid: number }): void {
  const current = fs.fstatSync(descriptor);
  if (current.uid === uid && current.gid === gid) return;
  // Only root may give a file away. A member of its group can still keep the group.
  for (const owner of [uid, current.uid]) {
    try {
      return fs.fchownSync(descriptor, owner, gid);
    } catch (error) {
      if (errnoOf(error) !== 'EPERM') throw error;
    }
  }
}

export function syncDirectory(directory: string): void {
  let descriptor: number | undefined;
  try {
    descriptor = fs.openSync(directory, 'r');
    fs.fsyncSync(descriptor);
  } catch {
    // Windows and some network file systems cannot sync a folder, and the rename has already happened.
  } finally {
    if (descriptor !== undefined) fs.closeSync(descriptor);
  }
}

/** Like realpath, but a link whose target does not exist yet still leads there. */
function followLinks(file: string): string {
  if (statOf(file)) return fs.realpathSync(file);
  if (!isLink(file)) return file;
  return followLinks(path.resolve(fs.realpathSync(path.dirname(file)), fs.readlinkSync(file)));
}
