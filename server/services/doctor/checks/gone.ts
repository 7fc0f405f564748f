import { show, type Finding } from '../findings';
import type { Inquiry } from '../inquiry';
import { readQueued, readRejected } from '../places';
import type { Fix } from '../schemas';
import { fromCall } from './in-conversations';

// Was it once on its way in, or in?

export async function checkRejections(inquiry: Inquiry): Promise<Finding> {
  const { ctx, profile, stores, writes, holders, isHeldBy, holding } = inquiry;
  // A write that was approved leaves the queue too, and a later save outdates a rejection.
  const saves = (await inquiry.lives).filter(isHeldBy);
  const wasSavedSince = (at: string) => saves.some(({ appeared, left }) => (left ?? appeared).at > at);
  const rejected = (await holding(await readRejected(ctx, profile, stores))).filter(({ at }) => !wasSavedSince(at));
  if (rejected[0]) {
    const { id, target, text, canPutBack } = rejected[0];
    const fix: Fix = canPutBack ? { action: 'put_back', decision: Number(id) } : { action: 'restore', target, text };
    const evidence = show('decision', profile, rejected);
    return { status: 'found', code: 'rejections_rejected', evidence, verdict: 'rejected', fix };
  }
  const queued = new Set(readQueued(profile, stores).map(({ id }) => id));
  const gone = writes.find(
    ({ outcome, pendingId = '', message }) =>
      outcome === 'staged' && !queued.has(pendingId) && !wasSavedSince(message.at ?? ''),
  );
  if (!gone || holders.length > 0) return inquiry.blindSpot ?? { status: 'none', code: 'rejections_none' };
  return { ...fromCall(inquiry, gone, 'restore'), code: 'rejections_gone', verdict: 'rejected' };
}

export async function checkHistory(inquiry: Inquiry): Promise<Finding> {
  const { profile, stores, writes, holders, holding } = inquiry;
  const past = (await inquiry.lives).flatMap(({ left, text, target }) =>
    left ? { left, text, target, id: String(left.id), at: left.at } : [],
  );
  const gone = await holding(past.sort((a, b) => b.left.id - a.left.id));
  if (gone[0]) {
    const { target, text, left } = gone[0];
    const code = left.actorKind === 'owner' ? 'history_owner' : 'history_outside';
    const evidence = show('revision', profile, gone);
    return { status: 'found', code, evidence, verdict: 'removed', fix: { action: 'restore', target, text } };
  }
  const saved = writes.find(
    ({ outcome, text }) => outcome === 'saved' && !stores.entries.some((entry) => entry.text === text),
  );
  if (!saved || holders.length > 0) return { status: 'none', code: 'history_none' };
  return { ...fromCall(inquiry, saved, 'restore'), code: 'history_transcript', verdict: 'removed' };
}
