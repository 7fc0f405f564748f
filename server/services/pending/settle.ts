import { releaseClaim, removeClaim } from '@/server/hermes/pending-claims';
import { listQueue, lockQueue, type QueueFile } from '@/server/hermes/pending-queue';
import { SUBSYSTEMS, type Subsystem } from '@/server/hermes/pending-record';
import type { Profile } from '@/server/hermes/profiles';
import { isTarget } from '@/server/rules/targets';
import type { PendingDecision } from '@/server/storage/generated/client';
import type { Context } from '../context';
import { holdHistory } from '../memory/actions/hold-history';
import { findLandedRevision } from '../memory/history/observe-store';
import { findApprovals } from '../skills/approvals';

// A decision is made while history is held, in this order:
//   1. log it as unsettled   2. rename the record to a claim   3. write   4. log it as settled   5. remove the claim
// So whoever next holds history and finds one of our claims can tell from the log how far a killed process came.
// Hermes's lock on the queue is held for the renames alone, and never while our database is in use.

interface Landed {
  revision?: number;
}

/** Holds history, having finished or taken back any decision that a crash interrupted. */
export function holdDecisions<T>(ctx: Context, profile: Profile, work: (ctx: Context) => T | Promise<T>): Promise<T> {
  return holdHistory(ctx, async (ctx) => {
    const database = await ctx.db();
    for (const claim of SUBSYSTEMS.flatMap((subsystem) => listQueue(profile, subsystem).claims)) {
      const { token } = claim;
      const decision =
        token && (await database.pendingDecision.findFirst({ where: { token, profilePath: profile.key } }));
      // A claim that is not in our log is left for the owner. So is one that cannot be settled just now.
      if (decision) await settleClaim(ctx, profile, claim, decision).catch(() => undefined);
    }
    return work(ctx);
  });
}

export async function inQueue<T>(profile: Profile, subsystem: Subsystem, work: () => T): Promise<T> {
  using _lock = await lockQueue(profile, subsystem);
  return work();
}

export function writeReference(token: string): string {
  return `pending:${token}`;
}

/** Finishes a decision whose write landed, and says so. Otherwise its record goes back as if nothing had happened. */
export async function settleClaim(
  ctx: Context,
  profile: Profile,
  claim: QueueFile,
  decision: PendingDecision,
): Promise<Landed | undefined> {
  const landed = decision.settled
    ? { revision: decision.revision ?? undefined }
    : await findLanded(ctx, profile, decision);
  if (landed) {
    await finishDecision(ctx, claim, decision.id, landed.revision);
    return landed;
  }
  await inQueue(profile, claim.subsystem, () => releaseClaim(claim));
  await (await ctx.db()).pendingDecision.deleteMany({ where: { id: decision.id } });
  return undefined;
}

export async function finishDecision(ctx: Context, claim: QueueFile, id: number, revision?: number): Promise<void> {
  try {
    await (await ctx.db()).pendingDecision.updateMany({ where: { id }, data: { settled: true, revision } });
    removeClaim(claim);
  } catch {
    // The write has landed, so this is no failure. The claim stays, and the next holder of history finishes it.
  }
}

async function findLanded(
  ctx: Context,
  profile: Profile,
  { id, outcome, target, token }: PendingDecision,
): Promise<Landed | undefined> {
  // Nothing is written for these, so taking the record out was the whole of it.
  if (outcome !== 'approved') return {};
  if (isTarget(target)) {
    const revision = await findLandedRevision(ctx, profile, target, writeReference(token));
    return revision === undefined ? undefined : { revision };
  }
  return (await findApprovals(ctx, profile, [id])).length > 0 ? {} : undefined;
}
