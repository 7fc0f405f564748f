import fs from 'node:fs';
import path from 'node:path';
import { orNothing } from '@/server/rules/errors';
import { isRecord, parseJson } from '@/server/rules/text';
import { withFileErrors } from './fs-errors';
import { sha256 } from './hash';
import { listNames, readBytes } from './read-file';
import { ensureDirectory, writeFileAtomic } from './write-file';

// A folder is known by its inode and time of birth, which a rename keeps and a copy or a new folder does not.
// The registry has a file for each. Two processes that meet a new folder write the same thing, so it needs no lock.

const MAX_RECORD_BYTES = 64 * 1024;

export interface FolderIdentity {
  /** The path where it was first seen, with a suffix if another folder may have had that path before. */
  key: string;
  /** Like `key`, but a folder takes it over from the one whose place it has taken. */
  placeKey: string;
  /** Where it was last seen. */
  path: string;
}

type Keys = Omit<FolderIdentity, 'path'>;

/** The folder's identity, which is noted in the registry when it is new or has moved. */
export function identifyFolder(registry: string, folder: string): FolderIdentity {
  const mark = markOf(folder);
  const known = readIdentity(registry, mark);
  if (known?.path === folder) return known;
  const identity = { ...(known ?? meet(registry, folder, mark)), path: folder };
  writeIdentity(registry, mark, identity);
  return identity;
}

/** Every folder that was ever seen, and whether it is still where it was. */
export function listIdentities(registry: string): (FolderIdentity & { mark: string; present: boolean })[] {
  return listNames(registry).flatMap((mark) => {
    const identity = mark.startsWith('.') ? undefined : readIdentity(registry, mark);
    return identity ? { ...identity, mark, present: orNothing(() => markOf(identity.path)) === mark } : [];
  });
}

/** From now on the folder is the one that had this identity. */
export function assignIdentity(registry: string, folder: string, { key, placeKey }: Keys): void {
  const own = markOf(folder);
  writeIdentity(registry, own, { key, placeKey, path: folder });
  for (const other of listIdentities(registry))
    if (other.key === key && other.mark !== own) fs.rmSync(path.join(registry, other.mark), { force: true });
}

function meet(registry: string, folder: string, mark: string): Keys {
  ensureDirectory(registry);
  const all = listIdentities(registry);
  const formerly = all.filter((other) => other.path === folder);
  const born = birthOf(folder);
  // Some mounts number their inodes afresh each time.
  const same = formerly.find((other) => other.mark === mark || (born > 0 && other.mark.endsWith(`-${born}`)));
  if (same) {
    if (same.mark !== mark) fs.rmSync(path.join(registry, same.mark), { force: true });
    return { key: same.key, placeKey: same.placeKey };
  }
  // Before there was a registry, the key was the path. Only a folder from those days may have what is kept under it.
  const keepsPath = born <= birthOf(registry) || birthOf(registry) === 0n;
  const key = keepsPath && !all.some((other) => other.key === folder) ? folder : `${folder}#${mark}`;
  const isPlaceTaken = all.some((other) => other.placeKey === folder);
  return { key, placeKey: formerly[0]?.placeKey ?? (isPlaceTaken ? key : folder) };
}

/** An inode's number is used again, so without a time of birth it is trusted only at the same path. */
function markOf(folder: string): string {
  const { ino } = withFileErrors(folder, () => fs.statSync(folder, { bigint: true }));
  return `${ino}-${birthOf(folder) || sha256(folder).slice(0, 16)}`;
}

let birthsAreReal: boolean | undefined;

/** Zero where it is not kept. Without statx, Node gives the time of the last change, even for /proc, which has no birth. */
function birthOf(folder: string): bigint {
  birthsAreReal ??= process.platform !== 'linux' || !fs.statSync('/proc', { throwIfNoEntry: false })?.birthtimeMs;
  return birthsAreReal ? withFileErrors(folder, () => fs.statSync(folder, { bigint: true })).birthtimeNs : 0n;
}

function readIdentity(registry: string, mark: string): FolderIdentity | undefined {
  const stored = parseJson(readBytes(path.join(registry, mark), MAX_RECORD_BYTES)?.toString() ?? '');
  const isWhole = isRecord(stored) && [stored.key, stored.placeKey, stored.path].every((v) => typeof v === 'string');
  return isWhole ? (stored as unknown as FolderIdentity) : undefined;
}

function writeIdentity(registry: string, mark: string, identity: FolderIdentity): void {
  writeFileAtomic(path.join(registry, mark), JSON.stringify(identity));
}
