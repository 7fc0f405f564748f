import fs from 'node:fs';
import { AppError } from '@/server/rules/errors';
import { formatBytes } from '@/server/rules/limits';
import { errnoOf, explainFileError, withFileErrors } from './fs-errors';

/** A file's bytes, or undefined if there is no such file. Any other failure throws: unreadable is not empty. */
export function readBytes(path: string, maxBytes: number): Buffer | undefined {
  const stats = statOf(path);
  if (!stats) return undefined;
  if (!stats.isFile())
    throw new AppError('io_error', `${path} is not a regular file.`, { path, reason: 'not a file', fault: 'not_file' });
  if (stats.size > maxBytes) throw tooLarge(path, maxBytes);
  try {
    return fs.readFileSync(path);
  } catch (error) {
    if (errnoOf(error) === 'ENOENT') return undefined;
    throw explainFileError(error, path);
  }
}

export function tooLarge(subject: string, maxBytes: number): AppError {
  const limit = formatBytes(maxBytes);
  return new AppError('too_large', `${subject} is larger than the ${limit} that memdesk accepts.`, { subject, limit });
}

/** Follows symlinks. Undefined if nothing is there. */
export function statOf(path: string): fs.Stats | undefined {
  try {
    return fs.statSync(path, { throwIfNoEntry: false });
  } catch (error) {
    if (errnoOf(error) === 'ENOTDIR') return undefined;
    throw explainFileError(error, path);
  }
}

/** Of a symlink itself. Unlike `statOf`, it throws the system's own errors. */
export function linkStatOf(path: string): fs.Stats | undefined {
  return fs.lstatSync(path, { throwIfNoEntry: false });
}

/** True for a dangling symlink too. */
export function isTaken(path: string): boolean {
  return linkStatOf(path) !== undefined;
}

export function isLink(path: string): boolean {
  return linkStatOf(path)?.isSymbolicLink() ?? false;
}

export function isDirectory(path: string): boolean {
  return statOf(path)?.isDirectory() ?? false;
}

/** Sorted names, and none for a missing folder. */
export function listNames(directory: string): string[] {
  return isDirectory(directory) ? withFileErrors(directory, () => fs.readdirSync(directory)).sort() : [];
}

/** Changes whenever the file does, without opening it. */
export function fingerprint(path: string): string {
  try {
    const stats = fs.statSync(path, { throwIfNoEntry: false });
    return stats ? `${stats.dev}:${stats.ino}:${stats.size}:${stats.mtimeMs}:${stats.ctimeMs}` : 'missing';
  } catch (error) {
    return errnoOf(error) ?? 'unreadable';
  }
}
