import { readEntries } from '@/server/hermes/memory-file';
import { readMemorySettings } from '@/server/hermes/memory-settings';
import { MAX_RECORD_BYTES, type PendingRecord } from '@/server/hermes/pending-queue';
import type { Fault, InvalidCause, Proposal } from '@/server/hermes/pending-record';
import type { Profile } from '@/server/hermes/profiles';
import { readRelease } from '@/server/hermes/release';
import { AppError, newProblem, toProblem, type Problem } from '@/server/rules/errors';
import { formatBytes } from '@/server/rules/limits';
import { countUsed } from '@/server/rules/memory/entries';
import { findMatches } from '@/server/rules/memory/match';
import type { Payload } from '@/server/rules/memory/payload';
import { aimsOf, reviewProposal, unreviewable, type Review } from '@/server/rules/pending/review';
import { STORES, type Target } from '@/server/rules/targets';
import { sha256 } from '@/server/system/hash';
import type { Context } from '../context';
import type { SkillReview } from '../skills/review-writes';
import { overwritesUnpinned, stillStands, type PastApprovals } from './past-approvals';
import type { StoreSnapshot } from './schemas';

export type RecordReview = Review & Partial<Pick<SkillReview, 'files' | 'forgiven'>>;

export type MemoryRecord = PendingRecord & { payload: Payload };

const INVALID_CAUSES: Record<Fault | InvalidCause, string> = {
  not_json: 'it is not JSON',
  empty: 'its file is empty',
  encoding: 'it was saved in another encoding than UTF-8',
  cut_off: 'it breaks off half-way, as when a write is interrupted',
  syntax: 'it is not valid JSON, as when an edit leaves a comment or a spare comma',
  too_large: `it is larger than ${formatBytes(MAX_RECORD_BYTES)}`,
  not_a_file: 'it is not a regular file',
  unreadable: 'memdesk may not read it',
  envelope: 'it is not in the format of Hermes',
  no_payload: 'it has no "payload" object',
  file_name: 'its file name is not eight hex digits, as when it is a copy of a record',
  id: 'its "id" is not the name of its file',
  subsystem: 'its "subsystem" is not the name of its folder',
  time: 'its "created_at" is not a time in seconds',
  payload: 'its operations are malformed',
};

const SEEN_PART_CHARS = 16;

/** A dry run depends on these two alone, and is remembered for as long as both objects are in use. */
const dryRuns = new WeakMap<Payload, { store: StoreSnapshot; review: Review }>();

export function readStoreSnapshot(ctx: Context, profile: Profile, target: Target): StoreSnapshot {
  const settings = readMemorySettings(profile, ctx.env);
  const { limit, enabled } = settings.stores[target];
  const release = readRelease(ctx);
  try {
    const entries = readEntries(profile, target);
    const problem = settings.problem ?? (enabled ? undefined : storeOff(target));
    return { entries, used: countUsed(entries), limit, release, problem };
  } catch (error) {
    return { entries: [], used: 0, limit, release, problem: toProblem(error) };
  }
}

/** Why a record cannot even be tried. Its status is the proposal's kind. */
export function unusableReason({ id, path }: PendingRecord, proposal: Proposal): Problem {
  if (proposal.kind === 'invalid') {
    const { cause, fault = cause } = proposal;
    const message = `Record ${id} cannot be applied: ${INVALID_CAUSES[fault]}. Reject it, or mend ${path}.`;
    return newProblem('pending_invalid', message, { id, cause, fault, path });
  }
  const message = `Record ${id} was staged by another tool, such as a memory provider. Approve it there, or reject it.`;
  return newProblem('pending_unsupported', message, { id });
}

export function reviewMemoryWrite(record: MemoryRecord, store: StoreSnapshot, past: PastApprovals): Review {
  const { id } = record;
  const applied = past.ofRecord.get(record.hash);
  if (applied && stillStands(applied, store.entries)) {
    const message = `Record ${id} was approved before, and its file has come back. Reject it, or edit it to apply it anew.`;
    return unreviewable('stale', newProblem('pending_replayed', message, { id }));
  }
  const review = reviewInStore(record.payload, store);
  const rewritten = findRewrittenAim(record, review, past);
  if (rewritten === undefined) return review;
  const message =
    'Another proposal for the same entry was approved after this one was written, and this would undo it.';
  return { ...unreviewable('stale', newProblem('pending_superseded', message, { id })), closest: [rewritten] };
}

export function reviewInStore(payload: Payload, store: StoreSnapshot): Review {
  const last = dryRuns.get(payload);
  const review = last?.store === store ? last.review : dryRun(payload, store);
  dryRuns.set(payload, { store, review });
  return review;
}

function dryRun(payload: Payload, { entries, limit, release, problem }: StoreSnapshot): Review {
  if (!problem) return reviewProposal(entries, payload, { limit, release });
  // An unreadable file is not an empty one, so there is nothing to try the proposal on.
  if (problem.code !== 'pending_store_off' && problem.code !== 'config_invalid')
    return unreviewable('blocked', problem);
  return { ...reviewProposal(entries, payload, { limit, release }), status: 'blocked', reason: problem };
}

/** The record and the entries that it aims at decide the whole of what a reviewer is shown. */
export function seenToken(record: PendingRecord, { changes, files }: RecordReview): string {
  // Without their context, so that approving a patch to other lines of the skill changes nothing here.
  const lines = files?.map(({ file, hunks }) => [
    file,
    hunks.flatMap((hunk) => hunk.lines.filter((line) => line[0] !== ' ')),
  ]);
  const aims = sha256(JSON.stringify(lines ?? aimsOf(changes)));
  return `${record.hash.slice(0, SEEN_PART_CHARS)}-${aims.slice(0, SEEN_PART_CHARS)}`;
}

/** Without a review, only the record itself must be as it was seen. */
export function assertAsSeen(seen: string | undefined, record: PendingRecord, review?: RecordReview): void {
  if (seen === undefined) return;
  if (review ? seen === seenToken(record, review) : seen.startsWith(record.hash.slice(0, SEEN_PART_CHARS))) return;
  throw changedSinceSeen(record.id);
}

export function changedSinceSeen(id: string): AppError {
  const message = `Record ${id}, or the entry that it aims at, changed after you saw it. Nothing was done; look at it again.`;
  return new AppError('pending_changed', message, { id });
}

/** An entry that `old_text` still finds, though an approval has rewritten it since the record was staged. */
function findRewrittenAim({ payload, createdAt }: MemoryRecord, review: Review, past: PastApprovals) {
  return review.outcome?.steps.find(({ before }, index) => {
    const operation = payload.operations[index];
    const rewrite = past.ofEntry.get(`${payload.target}:${before}`);
    if (!operation || !overwritesUnpinned(operation) || !rewrite || rewrite.at < createdAt) return false;
    return findMatches(rewrite.removed, operation.old_text ?? '').length > 0;
  })?.before;
}

export function asReview({ edits, ...review }: SkillReview): RecordReview {
  return { ...review, changes: [], closest: [], usedAfter: null };
}

function storeOff(target: Target): Problem {
  const file = STORES[target].fileName;
  const message = `${file} is turned off in this profile, so Hermes would refuse the write. Turn it on in Settings first.`;
  return newProblem('pending_store_off', message, { file });
}
