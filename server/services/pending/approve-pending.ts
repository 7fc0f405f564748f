import { readQueue, type PendingRecord } from '@/server/hermes/pending-queue';
import { resolveProfile, type Profile } from '@/server/hermes/profiles';
import { noteSkillWrites } from '@/server/hermes/skill-usage';
import { AppError, fromProblem, type Problem } from '@/server/rules/errors';
import { countUsed } from '@/server/rules/memory/entries';
import type { PendingStatus } from '@/server/rules/pending/review';
import type { Context } from '../context';
import { writeStore } from '../memory/write-store';
import { SkillReviewer, type StagedWrites } from '../skills/review-writes';
import { writeFiles } from '../skills/write-files';
import { decide, holdDecisions } from './decide';
import { requireRecord } from './find-record';
import { asJudged } from './judge-losses';
import { loadPastApprovals } from './past-approvals';
import {
  asReview,
  assertAsSeen,
  readStoreSnapshot,
  reviewInStore,
  reviewMemoryWrite,
  unusableReason,
  type MemoryRecord,
  type RecordReview,
} from './review-record';
import type { ApproveInput, Decided, StoreSnapshot } from './schemas';

type SkillRecord = PendingRecord & StagedWrites;
type Approval = ApproveInput & {
  /** For approving in bulk, where nobody reads a warning in time. */
  refuseLoss?: boolean;
  action?: string;
};

/** Applies one record, or the owner's edit of it, exactly once. On any failure the record stays in the queue. */
export async function approvePending(ctx: Context, input: Approval): Promise<Decided> {
  const profile = resolveProfile(ctx.home, input.profile);
  return holdDecisions(ctx, profile, async (ctx) => {
    const record = await requireRecord(ctx, profile, input);
    const { proposal } = record;
    if (proposal.kind === 'memory') return approveMemoryWrite(ctx, profile, { ...record, ...proposal }, input);
    if (proposal.kind === 'skills') return approveSkillWrites(ctx, profile, { ...record, ...proposal }, input);
    throw refusalOf(unusableReason(record, proposal), { status: proposal.kind });
  });
}

async function approveMemoryWrite(ctx: Context, profile: Profile, record: MemoryRecord, input: Approval) {
  const { operations, skillEdit, action } = input;
  if (skillEdit) throw new AppError('invalid_input', '"skillEdit" can only edit a skill write.');
  const { target } = record.payload;
  const edit = operations && { target, operations, batch: operations.length > 1 };
  const past = await loadPastApprovals(ctx, profile, [record]);
  const judge = (store: StoreSnapshot) => {
    const review = asJudged(ctx, profile, edit ? reviewInStore(edit, store) : reviewMemoryWrite(record, store, past));
    assertApprovable(record, review, input);
    return { review, entries: review.outcome?.entries ?? store.entries };
  };
  // Judged once before the record is touched, and again under the store's lock, where it counts.
  const snapshot = readStoreSnapshot(ctx, profile, target);
  judge(snapshot);

  return decide(ctx, profile, record, { outcome: 'approved', edited: Boolean(edit), action }, async (decision) => {
    const { outcome, limit, revision } = await writeStore(ctx, {
      profile,
      target,
      cause: 'approval',
      reference: decision.reference,
      action: decision.action,
      change: (state) => judge({ ...snapshot, entries: state.entries(), limit: state.limit }),
    });
    const { changes, warnings } = outcome.review;
    return { changes, warnings, revision, used: countUsed(outcome.entries), limit };
  });
}

async function approveSkillWrites(ctx: Context, profile: Profile, record: SkillRecord, input: Approval) {
  const { operations, skillEdit, nearest, action } = input;
  if (operations) throw new AppError('invalid_input', '"operations" can only edit a memory write.');
  const reviewer = new SkillReviewer(profile, ctx.env);
  const review = reviewer.review(skillEdit ? reviewer.amend(record, skillEdit) : record, { acceptGuess: nearest });
  if (review.reason && !skillEdit) {
    // The cause may be an older write that it builds on.
    for (const { proposal, ...other } of readQueue(profile, 'skills').records) {
      const inTurn = proposal.kind === 'skills' ? reviewer.reviewNext({ ...other, ...proposal }) : undefined;
      if (other.id === record.id && inTurn?.reason?.code === 'skill_waits') throw refusalOf(inTurn.reason, inTurn);
    }
  }
  assertApprovable(record, asReview(review), input);

  return decide(ctx, profile, record, { outcome: 'approved', edited: Boolean(skillEdit), action }, async ({ id }) => {
    const proposedBy = record.origin === 'unknown' ? undefined : record.origin;
    await writeFiles(ctx, profile, review.edits, { cause: 'approval', decision: id, proposedBy });
    await noteSkillWrites(profile, record.writes, ctx.now());
    return { files: review.files, warnings: review.warnings };
  });
}

function assertApprovable(record: PendingRecord, review: RecordReview, input: Approval): void {
  const { seen, operations, skillEdit, refuseLoss } = input;
  if (review.reason) throw refusalOf(review.reason, review);
  // An edit names the entries that it was written for by itself.
  assertAsSeen(seen, record, (operations ?? skillEdit) ? undefined : review);
  if (refuseLoss && review.warnings.length > 0) {
    throw new AppError('pending_lossy', review.warnings.map(({ message }) => message).join(' '), { id: record.id });
  }
}

function refusalOf(reason: Problem, { status, closest = [] }: { status: PendingStatus; closest?: string[] }): AppError {
  const hints = closest.length > 0 ? { closest_entries: closest } : {};
  return fromProblem({ ...reason, details: { ...reason.details, ...hints, status } });
}
