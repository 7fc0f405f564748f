import fs from 'node:fs';
import path from 'node:path';
import { invalidSkill } from '@/server/rules/skills/faults';
import { SKILL_FILE } from '@/server/rules/skills/names';
import { withFileErrors } from '@/server/system/fs-errors';
import { sha256 } from '@/server/system/hash';
import { takeLock } from '@/server/system/lock';
import { isWithin, realPath } from '@/server/system/paths';
import { isDirectory, isLink, isTaken, listNames, readBytes, statOf } from '@/server/system/read-file';
import type { Profile } from './profiles';
import { CACHE_FOLDERS, listEntries, skillsPath, SUPPORT_FOLDERS, TOOL_FOLDERS } from './skills';

/** One file of a skill, or SOUL.md. `file` is relative to `folder`, with forward slashes. */
export interface SkillFile {
  skill: string;
  folder: string;
  file: string;
}

/** A side that is absent stands for no file. */
export interface FileEdit extends SkillFile {
  before?: Buffer;
  after?: Buffer;
  /** The permissions to give a file that is put back. */
  mode?: number;
}

const MAX_FILE_BYTES = 8 * 1024 * 1024;
const MAX_FILES = 1000;
/** Ours and Hermes's. */
const TEMPORARY = /^\..+\.tmp(\.\w+)?$/;

export function pathOf({ folder, file }: Omit<SkillFile, 'skill'>): string {
  return path.join(folder, file);
}

export function readSkillFile(file: SkillFile): Buffer | undefined {
  return readBytes(pathOf(file), MAX_FILE_BYTES);
}

export function modeOf(file: SkillFile): number | undefined {
  const stats = statOf(pathOf(file));
  return stats && stats.mode & 0o777;
}

export function sameBytes(a?: Uint8Array, b?: Uint8Array): boolean {
  return a && b ? Buffer.compare(a, b) === 0 : a === b;
}

/** A skill's files, less caches. `others` cannot be copied as files: links, repositories, packages, and any too many. */
export function listSkillFiles(folder: string): { files: string[]; others: string[] } {
  const [files, others, prefixes]: [string[], string[], string[]] = [[], [], ['']];
  for (const prefix of prefixes) {
    for (const entry of listEntries(path.join(folder, prefix))) {
      const file = prefix + entry.name;
      if (CACHE_FOLDERS.includes(entry.name) || TEMPORARY.test(entry.name)) continue;
      if (files.length >= MAX_FILES) return { files, others: [...others, file] };
      if (entry.isDirectory() && !TOOL_FOLDERS.includes(entry.name)) prefixes.push(`${file}/`);
      else (entry.isFile() ? files : others).push(file);
    }
  }
  return { files, others };
}

/** The path that a write names, tidied. Throws unless Hermes allows it there and it stays in the folder. */
export function checkFilePath(skill: string, folder: string, filePath: string): string {
  const parts = filePath.split('/').filter((part) => part !== '' && part !== '.');
  if (path.isAbsolute(filePath) || parts.includes('..')) throw invalidSkill(skill, 'outside');
  const isMain = parts.at(-1) === SKILL_FILE && parts.length <= 2;
  const isSupport = parts.length >= 2 && SUPPORT_FOLDERS.includes(parts[0] ?? '');
  if (!(isMain || isSupport) || /\0|\p{Cs}/u.test(filePath)) throw invalidSkill(skill, 'path');
  parts.forEach((_, index) => {
    const step = path.join(folder, ...parts.slice(0, index + 1));
    const stats = statOf(step);
    if (stats && stats.isDirectory() === (index === parts.length - 1)) throw invalidSkill(skill, 'path');
    // A link to nothing could lead anywhere.
    if (!isWithin(realPath(folder), realPath(step)) || (!stats && isTaken(step))) throw invalidSkill(skill, 'outside');
  });
  return parts.join('/');
}

/** As Hermes does, a removed file takes its emptied folder along, and a removed skill its emptied category. */
export function pruneFolders(removed: readonly SkillFile[], roots: readonly string[]): void {
  const removeIfEmpty = (folder: string) => {
    if (roots.includes(folder) || !isDirectory(folder) || isLink(folder) || listNames(folder).length > 0) return;
    fs.rmdirSync(folder);
  };
  for (const { folder, file } of removed) {
    withFileErrors(folder, () => {
      if (file.includes('/')) removeIfEmpty(path.dirname(pathOf({ folder, file })));
      if (file !== SKILL_FILE || roots.includes(folder) || isLink(folder)) return;
      if (Object.values(listSkillFiles(folder)).flat().length > 0) return;
      fs.rmSync(folder, { recursive: true, force: true });
      removeIfEmpty(path.dirname(folder));
    });
  }
}

/** Later releases lock each skill while they change it. Without their folder of locks, nobody does. */
export async function withSkillLocks<T>(profile: Profile, names: readonly string[], work: () => T): Promise<T> {
  const folder = path.join(skillsPath(profile), '.locks');
  const locks: Disposable[] = [];
  try {
    for (const hash of isDirectory(folder) ? [...new Set(names)].map(sha256).sort() : []) {
      locks.push(await takeLock(path.join(folder, `${hash}.lock`)));
    }
    return work();
  } finally {
    for (const lock of locks) lock[Symbol.dispose]();
  }
}
