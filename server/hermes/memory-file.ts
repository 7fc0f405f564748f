import path from 'node:path';
import { decodeUtf8, guessEncoding } from '@/server/rules/encoding';
import { encodingLabel } from '@/server/rules/encoding-names';
import { toProblem, type Problem } from '@/server/rules/errors';
import { assertStorable } from '@/server/rules/memory/batch';
import { joinEntries, parseEntries } from '@/server/rules/memory/entries';
import { MAX_MEMORY_FILE_BYTES } from '@/server/rules/limits';
import { Refusal } from '@/server/rules/memory/refusal';
import { repairCommand, STORES, TARGETS, type Target } from '@/server/rules/targets';
import { readBytes } from '@/server/system/read-file';
import type { Profile } from './profiles';

export function memoryFilePath(profile: Profile, target: Target): string {
  return path.join(profile.path, 'memories', STORES[target].fileName);
}

/** Hermes's own lock for a store. It waits for it with no time-out, so hold it for milliseconds. */
export function memoryLockPath(profile: Profile, target: Target): string {
  return `${memoryFilePath(profile, target)}.lock`;
}

/** A missing file is an empty store. */
export function readMemoryBytes(profile: Profile, target: Target): Buffer {
  return readBytes(memoryFilePath(profile, target), MAX_MEMORY_FILE_BYTES) ?? Buffer.alloc(0);
}

export function readEntries(profile: Profile, target: Target): string[] {
  return decodeEntries(readMemoryBytes(profile, target), target);
}

/** The entries of both files. One that cannot be read gives none, and is named: it is not an empty one. */
export function readStores(profile: Profile, decode = decodeEntries) {
  const problems: Problem[] = [];
  const unreadable: Target[] = [];
  const entries = TARGETS.flatMap((target) => {
    try {
      return decode(readMemoryBytes(profile, target), target).map((text) => ({ target, text }));
    } catch (error) {
      problems.push(toProblem(error));
      unreadable.push(target);
      return [];
    }
  });
  return { entries, problems, unreadable };
}

export function decodeEntries(bytes: Uint8Array, target: Target): string[] {
  const text = decodeUtf8(bytes);
  if (text !== undefined) return parseEntries(text);
  const details = { file: STORES[target].fileName, encoding: encodingLabel(guessEncoding(bytes)) };
  const message =
    `Refusing to write or read ${details.file}: it looks like ${details.encoding}, not UTF-8, so Hermes cannot read it ` +
    `either. Convert it in the Memory page or with ${repairCommand(target)}.`;
  throw new Refusal('read_failed', message, details);
}

/** The file's bytes in canonical form. Throws if an entry would not be read back as it is. */
export function encodeEntries(entries: readonly string[]): Buffer {
  assertStorable(entries);
  return Buffer.from(joinEntries(entries));
}
