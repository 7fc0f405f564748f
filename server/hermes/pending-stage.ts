import { randomBytes } from 'node:crypto';
import path from 'node:path';
import type { Step } from '@/server/rules/memory/operation';
import type { Operation, Payload } from '@/server/rules/memory/payload';
import { truncate } from '@/server/rules/text';
import { tooLarge } from '@/server/system/read-file';
import { createFileAtomic } from '@/server/system/write-file';
import { inQueue, listQueue, MAX_RECORD_BYTES, queuePath } from './pending-queue';
import type { Subsystem } from './pending-record';
import type { Profile } from './profiles';

export interface Staging {
  /** Hermes uses "foreground" and "background_review", and accepts any other. */
  origin: string;
  now: Date;
}

const SUMMARY_CHARS = 120;

/**
 * The operations that repeat a dry run's steps in every Hermes version: each names its whole entry, and a patch
 * becomes a replace, since older versions cannot replay one. A duplicate add, which did nothing, is left out.
 */
export function pinnedOperations(steps: readonly Step[]): Operation[] {
  return steps.flatMap(({ before, after }): Operation[] => {
    if (before === undefined) return after === undefined ? [] : [{ action: 'add', content: after }];
    const aim = { old_text: before, matched_entry: before };
    return [after === undefined ? { action: 'remove', ...aim } : { action: 'replace', content: after, ...aim }];
  });
}

/** Queues a memory write in Hermes's own format, as it is given, and answers its id. */
export function stageMemoryWrite(profile: Profile, payload: Payload, staging: Staging): Promise<string> {
  const { target, operations } = payload;
  const label = target === 'user' ? 'user profile' : 'memory';
  const detail = truncate(operations.map(describe).join('; '), SUMMARY_CHARS, '');
  const [only] = operations;
  if (payload.batch || operations.length > 1 || !only) {
    const summary = `apply ${operations.length} op(s) to ${label}: ${detail}`;
    return stageRecord(profile, 'memory', { action: 'batch', target, operations }, summary, staging);
  }
  const { action, content = null, old_text = null, matched_entry } = only;
  const single = { action, target, content, old_text, matched_entry };
  return stageRecord(profile, 'memory', single, `${action} (${label}): ${detail}`, staging);
}

export function stageRecord(
  profile: Profile,
  subsystem: Subsystem,
  payload: { action: string } & Record<string, unknown>,
  summary: string,
  { origin, now }: Staging,
): Promise<string> {
  return inQueue(profile, subsystem, () => {
    const { claims } = listQueue(profile, subsystem);
    for (;;) {
      const id = randomBytes(4).toString('hex');
      const created_at = now.getTime() / 1000;
      const record = { id, subsystem, action: payload.action, summary, origin, created_at, payload };
      const text = JSON.stringify(record, null, 2);
      if (Buffer.byteLength(text) > MAX_RECORD_BYTES) throw tooLarge('The staged write', MAX_RECORD_BYTES);
      if (claims.some((claim) => claim.id === id)) continue;
      if (createFileAtomic(path.join(queuePath(profile, subsystem), `${id}.json`), text)) return id;
    }
  });
}

function describe({ action, content = '', old_text = '' }: Operation): string {
  return action === 'remove' ? old_text : content;
}
