import { readQueue, type PendingRecord } from '@/server/hermes/pending-queue';
import type { Profile } from '@/server/hermes/profiles';
import { noteSkillWrites } from '@/server/hermes/skill-usage';
import { AppError, fromProblem } from '@/server/rules/errors';
import { countUsed } from '@/server/rules/memory/entries';
import type { Context } from '../context';
import { writeStore } from '../memory/write-store';
import { SkillReviewer } from '../skills/review-writes';
import { writeFiles } from '../skills/write-files';
import { beginDecision, withRecord } from './decide';
import { asJudged } from './judge-losses';
import { loadPastApprovals } from './past-approvals';
import {
  asReview,
  assertAsSeen,
  readStoreSnapshot,
  reviewInStore,
  reviewRecord,
  type RecordReview,
  type Surroundings,
} from './review-record';
import type { ApproveInput, Decided, StoreSnapshot } from './schemas';

type Approval = ApproveInput & {
  /** For approving in bulk, where nobody reads a warning in time. */
  refuseLoss?: boolean;
  /** Shared by decisions that are made together, and undone together. */
  action?: string;
};

/** Applies one record, or the owner's edit of it, exactly once. On any failure the record stays in the queue. */
export function approvePending(ctx: Context, input: Approval): Promise<Decided> {
  return withRecord(ctx, input, (ctx, profile, record) => approveRecord(ctx, profile, record, input));
}

async function approveRecord(ctx: Context, profile: Profile, record: PendingRecord, input: Approval): Promise<Decided> {
  const surroundings: Surroundings = {
    store: (target) => readStoreSnapshot(ctx, profile, target),
    skills: () => new SkillReviewer(profile, ctx.env),
    past: await loadPastApprovals(ctx, profile, [record]),
  };
  if (record.proposal.kind !== 'memory') return approveSkillWrites(ctx, profile, record, input, surroundings);
  if (input.skillEdit) throw new AppError('invalid_input', '"skillEdit" can only edit a skill write.');

  const { target } = record.proposal.payload;
  const edit = input.operations && { target, operations: input.operations, batch: input.operations.length > 1 };
  const judge = (store: StoreSnapshot) => {
    const byWords = edit ? reviewInStore(edit, store) : reviewRecord(record, { ...surroundings, store: () => store });
    const review = asJudged(ctx, profile, byWords);
    assertApprovable(record, review, input);
    return { review, entries: review.outcome?.entries ?? store.entries };
  };
  // Judged once before the record is touched, and again under the store's lock, where it counts.
  const snapshot = surroundings.store(target);
  judge(snapshot);

  const decision = await beginDecision(ctx, profile, record, 'approved', {
    edited: edit !== undefined,
    action: input.action,
  });
  try {
    const { outcome, limit, revision } = await writeStore(ctx, {
      profile,
      target,
      cause: 'approval',
      reference: decision.reference,
      action: decision.action,
      change: (state) => judge({ ...snapshot, entries: state.entries(), limit: state.limit }),
    });
    const { changes, warnings } = outcome.review;
    return await decision.finish({ changes, warnings, revision, used: countUsed(outcome.entries), limit });
  } catch (error) {
    return decision.recover(error);
  }
}

async function approveSkillWrites(
  ctx: Context,
  profile: Profile,
  record: PendingRecord,
  input: Approval,
  surroundings: Surroundings,
): Promise<Decided> {
  const { proposal, origin } = record;
  const { skillEdit, nearest, action } = input;
  if (proposal.kind !== 'skills') assertApprovable(record, reviewRecord(record, surroundings), input);
  if (proposal.kind !== 'skills' || input.operations) {
    throw new AppError('invalid_input', '"operations" can only edit a memory write.');
  }
  const reviewer = surroundings.skills();
  const staged = { ...record, ...proposal };
  const review = reviewer.review(skillEdit ? reviewer.amend(staged, skillEdit) : staged, { acceptGuess: nearest });
  if (review.reason && !skillEdit) {
    // The cause may be an older write that it builds on.
    for (const other of readQueue(profile, 'skills').records) {
      const inTurn = reviewRecord(other, { ...surroundings, skills: () => reviewer });
      if (other.id === record.id && inTurn.reason?.code === 'skill_waits') assertApprovable(record, inTurn, input);
    }
  }
  assertApprovable(record, asReview(review), input);

  const decision = await beginDecision(ctx, profile, record, 'approved', { edited: skillEdit !== undefined, action });
  try {
    const proposedBy = origin === 'unknown' ? undefined : origin;
    await writeFiles(ctx, profile, review.edits, { cause: 'approval', decision: decision.id, proposedBy });
    await noteSkillWrites(profile, proposal.writes, ctx.now());
    return await decision.finish({ changes: [], files: review.files, warnings: review.warnings });
  } catch (error) {
    return decision.recover(error);
  }
}

function assertApprovable(record: PendingRecord, review: RecordReview, input: Approval): void {
  const { seen, operations, skillEdit, refuseLoss } = input;
  if (review.reason) {
    const closest = review.closest.length > 0 ? { closest_entries: review.closest } : {};
    throw fromProblem({ ...review.reason, details: { ...review.reason.details, ...closest, status: review.status } });
  }
  // An edit names the entries that it was written for by itself.
  assertAsSeen(seen, record, (operations ?? skillEdit) ? undefined : review);
  if (refuseLoss && review.warnings.length > 0) {
    throw new AppError('pending_lossy', review.warnings.map(({ message }) => message).join(' '), { id: record.id });
  }
}
