import { setTimeout as sleep } from 'node:timers/promises';
import { releaseClaim } from '@/server/hermes/pending-claims';
import { inQueue, listQueue, readQueue } from '@/server/hermes/pending-queue';
import { SUBSYSTEMS, type Subsystem } from '@/server/hermes/pending-record';
import { resolveProfile } from '@/server/hermes/profiles';
import { AppError } from '@/server/rules/errors';
import { truncate } from '@/server/rules/text';
import type { Context } from '../context';
import { decide, holdDecisions } from './decide';
import type { Resolved, ResolveInput } from './schemas';

/** Hermes holds no lock while it applies a claim, which takes it milliseconds. A younger claim may be live. */
const LEFTOVER_AGE_MS = 2000;

/** The owner's word on a leftover claim: back into the queue, or away because it was applied or is not wanted. */
export async function resolveClaim(ctx: Context, input: ResolveInput): Promise<Resolved> {
  const profile = resolveProfile(ctx.home, input.profile);
  const holdsId = (name: Subsystem) =>
    Object.values(listQueue(profile, name)).some((files) => files.some(({ id }) => id === input.id));
  const subsystem = input.subsystem ?? SUBSYSTEMS.find(holdsId) ?? 'memory';
  const findClaim = () => {
    const claim = readQueue(profile, subsystem).claims.find(({ id }) => id === input.id);
    if (claim) return claim;
    const id = truncate(input.id, 80);
    throw new AppError('pending_not_found', `Profile '${profile.name}' has no leftover claim '${id}'.`, { id });
  };
  const age = Math.max(0, Date.now() - findClaim().touchedAt);
  if (age < LEFTOVER_AGE_MS) await sleep(LEFTOVER_AGE_MS - age);

  return holdDecisions(ctx, profile, async (ctx) => {
    const claim = findClaim();
    if (input.resolution === 'discard') {
      const { decision } = await decide(ctx, profile, claim, { outcome: 'discarded' });
      return { id: claim.id, decision };
    }
    await inQueue(profile, subsystem, () => releaseClaim(claim));
    return { id: claim.id };
  });
}
