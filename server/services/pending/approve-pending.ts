import type { PendingRecord } from '@/server/hermes/pending-queue';
import { resolveProfile, type Profile } from '@/server/hermes/profiles';
import { createSkill, listSkills } from '@/server/hermes/skills';
import { countUsed } from '@/server/rules/memory/entries';
import { AppError, fromProblem } from '@/server/rules/errors';
import type { Payload } from '@/server/rules/memory/payload';
import type { LossWarning, Review } from '@/server/rules/pending/review';
import type { Context } from '../context';
import { writeStore } from '../memory/write-store';
import { carryOut, withPendingRecord } from './decide';
import { loadPastApprovals } from './past-approvals';
import { skillToCreate } from './record-view';
import { assertAsSeen, readStoreSnapshot, reviewInStore, reviewRecord, type Surroundings } from './review-record';
import type { ApproveInput, Decided, StoreSnapshot } from './schemas';

type Approval = ApproveInput & {
  /** For approving in bulk, where nobody reads a warning in time. */
  refuseLoss?: boolean;
};

/** Applies one record, or the owner's edit of it, exactly once. On any failure the record stays in the queue. */
export function approvePending(ctx: Context, input: Approval): Promise<Decided> {
  const profile = resolveProfile(ctx.home, input.profile);
  return withPendingRecord(ctx, profile, input, async (record) => {
    const surroundings: Surroundings = {
      profile,
      store: (target) => readStoreSnapshot(ctx, profile, target),
      skills: () => listSkills(profile, ctx.env),
      past: await loadPastApprovals(ctx, profile, [record]),
    };
    const { proposal } = record;
    if (proposal.kind === 'memory') return approveMemoryWrite(ctx, record, proposal.payload, input, surroundings);
    assertApprovable(record, reviewRecord(record, surroundings), input);
    return approveNewSkill(ctx, profile, record, input);
  });
}

function lossRefusal(id: string, warnings: readonly LossWarning[]): AppError {
  return new AppError('pending_lossy', warnings.map(({ message }) => message).join(' '), { id });
}

function approveMemoryWrite(
  ctx: Context,
  record: PendingRecord,
  proposed: Payload,
  input: Approval,
  surroundings: Surroundings,
): Promise<Decided> {
  const { profile } = surroundings;
  const { target } = proposed;
  const edit = input.operations && { target, operations: input.operations, batch: input.operations.length > 1 };
  const judge = (store: StoreSnapshot) => {
    const review = edit ? reviewInStore(edit, store) : reviewRecord(record, { ...surroundings, store: () => store });
    assertApprovable(record, review, input);
    return { review, entries: review.outcome?.entries ?? store.entries };
  };
  // Judged once before the record is touched, and again under the store's lock, where it counts.
  const snapshot = surroundings.store(target);
  judge(snapshot);

  async function apply(reference: string) {
    const { outcome, limit, revision } = await writeStore(ctx, {
      profile,
      target,
      cause: 'approval',
      reference,
      change: (state) => judge({ ...snapshot, entries: state.entries(), limit: state.limit }),
    });
    const { changes, warnings } = outcome.review;
    return { changes, warnings, revision, used: countUsed(outcome.entries), limit };
  }
  return carryOut(ctx, profile, record, { outcome: 'approved', edited: edit !== undefined, apply });
}

function approveNewSkill(ctx: Context, profile: Profile, record: PendingRecord, input: Approval): Promise<Decided> {
  const skill = skillToCreate(record.proposal);
  if (!skill || input.operations) throw new AppError('invalid_input', '"operations" can only edit a memory write.');
  const apply = () => {
    createSkill(profile, ctx.env, skill);
    return { changes: [], warnings: [] };
  };
  return carryOut(ctx, profile, record, { outcome: 'approved', apply });
}

function assertApprovable(record: PendingRecord, review: Review, { seen, operations, refuseLoss }: Approval): void {
  if (review.reason) {
    const closest = review.closest.length > 0 ? { closest_entries: review.closest } : {};
    throw fromProblem({ ...review.reason, details: { ...review.reason.details, ...closest, status: review.status } });
  }
  // An edit names the entries that it was written for by itself.
  assertAsSeen(seen, record, operations ? undefined : review);
  if (refuseLoss && review.warnings.length > 0) throw lossRefusal(record.id, review.warnings);
}
