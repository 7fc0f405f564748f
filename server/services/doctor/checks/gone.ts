import type { EntryLife } from '../../memory/history/entry-lives';
import type { Finding } from '../findings';
import type { Inquiry } from '../inquiry';
import { readQueued, readRejected } from '../places';
import type { Evidence } from '../schemas';
import { quote } from '../turns';
import { draftFromWrite } from './in-conversations';

// Was it once on its way in, or in?

export async function checkRejections(inquiry: Inquiry, lives: readonly EntryLife[]): Promise<Finding> {
  const { ctx, profile, stores, writes, holders, isHeldBy, holding } = inquiry;
  // A write that was approved leaves the queue too, and a later save outdates a rejection.
  const saves = lives.filter(isHeldBy);
  const wasSavedSince = (at: string) => saves.some(({ appeared, left }) => (left ?? appeared).at > at);
  const rejected = (await holding(await readRejected(ctx, profile, stores))).filter(({ at }) => !wasSavedSince(at));
  const [latest] = rejected;
  if (latest) {
    return {
      status: 'found',
      code: 'rejections_rejected',
      evidence: rejected.map(({ id, text, target, at }) => ({
        kind: 'decision',
        profile: profile.name,
        id,
        text,
        target,
        at,
      })),
      verdict: 'rejected',
      fix: latest.canPutBack
        ? { action: 'put_back', decision: Number(latest.id) }
        : { action: 'restore', target: latest.target, text: latest.text },
    };
  }
  const queued = new Set(readQueued(profile, stores).map(({ id }) => id));
  const gone = writes.find(
    ({ write }) =>
      write.outcome === 'staged' && !queued.has(write.pendingId ?? '') && !wasSavedSince(write.message.at ?? ''),
  );
  if (!gone || holders.length > 0) return inquiry.blindSpot ?? { status: 'none', code: 'rejections_none' };
  const { turn, write } = gone;
  return {
    status: 'found',
    code: 'rejections_gone',
    evidence: [quote(turn.conversation, 'call', write.message, write.text)],
    verdict: 'rejected',
    fix: { action: 'restore', ...draftFromWrite(inquiry, write) },
  };
}

export async function checkHistory(inquiry: Inquiry, lives: readonly EntryLife[]): Promise<Finding> {
  const { profile, stores, writes, holders, holding } = inquiry;
  const past = lives.flatMap(({ left, ...life }) => (left ? [{ ...life, left }] : []));
  const gone = await holding(past.sort((a, b) => b.left.id - a.left.id));
  const [latest] = gone;
  if (latest) {
    const { target, text, left } = latest;
    const evidence = gone.map((life): Evidence => ({
      kind: 'revision',
      profile: profile.name,
      id: String(life.left.id),
      text: life.text,
      target: life.target,
      at: life.left.at,
    }));
    const code = left.actorKind === 'owner' ? 'history_owner' : 'history_outside';
    return { status: 'found', code, evidence, verdict: 'removed', fix: { action: 'restore', target, text } };
  }
  const saved = writes.find(
    ({ write }) => write.outcome === 'saved' && !stores.entries.some(({ text }) => text === write.text),
  );
  if (!saved || holders.length > 0) return { status: 'none', code: 'history_none' };
  return {
    status: 'found',
    code: 'history_transcript',
    evidence: [quote(saved.turn.conversation, 'call', saved.write.message, saved.write.text)],
    verdict: 'removed',
    fix: { action: 'restore', ...draftFromWrite(inquiry, saved.write) },
  };
}
