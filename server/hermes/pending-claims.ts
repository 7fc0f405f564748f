import fs from 'node:fs';
import path from 'node:path';
import { AppError } from '@/server/rules/errors';
import { errnoOf, explainFileError, withFileErrors } from '@/server/system/fs-errors';
import { isTaken } from '@/server/system/read-file';
import { rename } from '@/server/system/rename';
import { createFileAtomic, syncDirectory } from '@/server/system/write-file';
import { queuePath, readRecord, type QueueFile } from './pending-queue';
import type { Subsystem } from './pending-record';
import type { Profile } from './profiles';

// Whatever here touches a record's own name expects the queue's lock to be held.

/**
 * Takes a record out of the queue, or gives undefined if it has just gone. Hermes calls its own claims
 * `<id>.applying.json`, which its older versions list and replay like any record. Ours do not end in .json.
 */
export function claimRecord(file: QueueFile, token: string): QueueFile | undefined {
  const folder = path.dirname(file.path);
  const claim = path.join(folder, `${file.id}.memdesk-${token}.claim`);
  try {
    rename(file.path, claim);
  } catch (error) {
    if (errnoOf(error) === 'ENOENT') return undefined;
    throw explainFileError(error, file.path);
  }
  syncDirectory(folder);
  return { id: file.id, subsystem: file.subsystem, path: claim, isClaim: true, token };
}

/** Puts a claimed record back in the queue. */
export function releaseClaim(claim: QueueFile): void {
  const file = path.join(path.dirname(claim.path), `${claim.id}.json`);
  if (isTaken(file)) throw idTaken(claim.id);
  withFileErrors(file, () => rename(claim.path, file));
  syncDirectory(path.dirname(file));
}

export function removeClaim(claim: QueueFile): void {
  withFileErrors(claim.path, () => fs.unlinkSync(claim.path));
  syncDirectory(path.dirname(claim.path));
}

export interface KeptRecord {
  /** As it was read from the queue's folder. */
  id: string;
  subsystem: Subsystem;
  bytes: Uint8Array;
}

export function isInQueue(profile: Profile, kept: KeptRecord): boolean {
  const present = readRecord({ id: kept.id, subsystem: kept.subsystem, path: pathOf(profile, kept), isClaim: false });
  return present?.bytes?.equals(kept.bytes) === true;
}

/** Throws if another record has taken this one's name. */
export function assertCanRestore(profile: Profile, kept: KeptRecord): void {
  if (isTaken(pathOf(profile, kept)) && !isInQueue(profile, kept)) throw idTaken(kept.id);
}

/** Takes back `restoreRecord`. Any other record of that name stays. */
export function withdrawRecord(profile: Profile, kept: KeptRecord): void {
  if (isInQueue(profile, kept)) removeClaim({ ...kept, path: pathOf(profile, kept), isClaim: false });
}

/** Writes a record back as it was. Finding it already there is fine. */
export function restoreRecord(profile: Profile, kept: KeptRecord): void {
  if (!createFileAtomic(pathOf(profile, kept), kept.bytes)) assertCanRestore(profile, kept);
}

function pathOf(profile: Profile, { id, subsystem }: KeptRecord): string {
  return path.join(queuePath(profile, subsystem), path.basename(`${id}.json`));
}

function idTaken(id: string): AppError {
  const message = `The queue already holds another record ${id}, which is never overwritten.`;
  return new AppError('pending_exists', message, { id });
}
