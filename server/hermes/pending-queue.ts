import fs from 'node:fs';
import path from 'node:path';
import { AppError } from '@/server/rules/errors';
import { errnoOf, withFileErrors } from '@/server/system/fs-errors';
import { sha256 } from '@/server/system/hash';
import { withLock } from '@/server/system/lock';
import { isLink, linkStatOf, listNames } from '@/server/system/read-file';
import { ensureDirectory } from '@/server/system/write-file';
import { invalidRecord, parseRecord, type InvalidCause, type RecordContent, type Subsystem } from './pending-record';
import type { Profile } from './profiles';

export const MAX_RECORD_BYTES = 1024 * 1024;
/** As long as Hermes waits for the same lock. */
const QUEUE_LOCK_TIMEOUT_MS = 15_000;
/** The coarsest clock of a file system. A second write within one tick leaves the same times. */
const FILE_CLOCK_MS = 2000;
const RECORD_FILE = /^(?<id>[^.].*?)(?:(?<claim>\.applying\.json|\.memdesk-(?<token>[0-9a-f-]{36})\.claim)|\.json)$/s;

/** A file in a queue's folder. Its path comes from listing that folder, never from an id that someone sent. */
export interface QueueFile {
  id: string;
  subsystem: Subsystem;
  path: string;
  /** A claim is a record that an approver took out of the queue in order to apply it. */
  isClaim: boolean;
  /** Set on memdesk's own claims. */
  token?: string;
}

export interface PendingRecord extends QueueFile, RecordContent {
  /** The record's own time, or else the file's. */
  createdAt: number;
  /** When the file was last written or renamed. */
  touchedAt: number;
  /** Absent if the file could not be read, or is too large. */
  bytes?: Buffer;
  hash: string;
  /** Changes whenever the file does. Absent if it was written too lately to be sure of that. */
  stamp?: string;
}

export function queuePath(profile: Profile, subsystem: Subsystem): string {
  return path.join(profile.path, 'pending', subsystem);
}

/**
 * Records and claims, oldest first. As in Hermes, an id that has a claim is not pending.
 * A record of an `earlier` read is given again if its file is unchanged.
 */
export function readQueue(
  profile: Profile,
  subsystem: Subsystem,
  earlier: readonly PendingRecord[] = [],
): { records: PendingRecord[]; claims: PendingRecord[] } {
  const { records, claims } = listQueue(profile, subsystem);
  const known = new Map(earlier.map((record) => [record.path, record]));
  const read = (files: QueueFile[]) =>
    files.flatMap((file) => readRecord(file, known.get(file.path)) ?? []).sort((a, b) => a.createdAt - b.createdAt);
  return { records: read(records), claims: read(claims) };
}

/** Like `readQueue`, by name alone. */
export function listQueue(profile: Profile, subsystem: Subsystem): { records: QueueFile[]; claims: QueueFile[] } {
  const folder = queuePath(profile, subsystem);
  const files = listNames(folder).flatMap((name): QueueFile[] => {
    const { id, claim, token } = RECORD_FILE.exec(name)?.groups ?? {};
    return id === undefined ? [] : [{ id, subsystem, path: folder + path.sep + name, isClaim: Boolean(claim), token }];
  });
  const claims = files.filter((file) => file.isClaim);
  const claimed = new Set(claims.map((claim) => claim.id));
  return { records: files.filter((file) => !claimed.has(file.id)), claims };
}

/** Undefined if the file has gone, or is a folder. */
export function readRecord(file: QueueFile, earlier?: PendingRecord): PendingRecord | undefined {
  const stats = withFileErrors(file.path, () => linkStatOf(file.path));
  if (!stats || stats.isDirectory()) return undefined;
  const isSettled = Date.now() - stats.ctimeMs > FILE_CLOCK_MS;
  const stamp = isSettled ? `${stats.ino}:${stats.size}:${stats.mtimeMs}:${stats.ctimeMs}` : undefined;
  if (stamp !== undefined && stamp === earlier?.stamp) return earlier;
  const base = { ...file, touchedAt: stats.ctimeMs };
  const unread = (cause: InvalidCause) => {
    const hash = sha256(`${cause}:${stats.size}:${stats.mtimeMs}`);
    return { ...base, ...invalidRecord(cause), createdAt: stats.mtimeMs, hash };
  };
  if (!stats.isFile()) return unread('not_a_file');
  if (stats.size > MAX_RECORD_BYTES) return unread('too_large');
  let bytes: Buffer;
  try {
    bytes = fs.readFileSync(file.path);
  } catch (error) {
    return errnoOf(error) === 'ENOENT' ? undefined : unread('unreadable');
  }
  const content = parseRecord(bytes, file.subsystem, file.id);
  return { ...base, ...content, createdAt: content.createdAt ?? stats.mtimeMs, bytes, hash: sha256(bytes), stamp };
}

/** Works under Hermes's own lock on a queue: a flock on its folder, which is created if need be. Not re-entrant. */
export async function inQueue<T>(profile: Profile, subsystem: Subsystem, work: () => T): Promise<T> {
  const folder = queuePath(profile, subsystem);
  for (const link of [path.dirname(folder), folder]) {
    if (!withFileErrors(link, () => isLink(link))) continue;
    const message = `${link} is a symbolic link, which Hermes refuses for its queue. Replace it with a real folder.`;
    throw new AppError('pending_folder_linked', message, { path: link });
  }
  ensureDirectory(folder);
  const lockPath = process.platform === 'win32' ? path.join(folder, '.store.lock') : folder;
  return withLock(lockPath, work, QUEUE_LOCK_TIMEOUT_MS);
}
