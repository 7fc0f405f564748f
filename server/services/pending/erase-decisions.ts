import { readQueue } from '@/server/hermes/pending-queue';
import { SUBSYSTEMS } from '@/server/hermes/pending-record';
import { listProfiles } from '@/server/hermes/profiles';
import { rewritePendingRecord } from '@/server/hermes/rewrite-files';
import type { Rewrite } from '@/server/rules/rewrite-text';
import { normalizeNewlines } from '@/server/rules/text';
import type { Context } from '../context';
import type { Eraser } from '../eraser';
import type { Holder } from '../feature';
import { eraseFromBytes, rewriteText } from '../memory/history/content';

const PAGE = 100;

/** Covers every profile of every home, as erasing from history does. */
export async function eraseFromDecisions(ctx: Context, eraser: Eraser): Promise<void> {
  const database = await ctx.db();
  for (let skip = 0, more = true; more; skip += PAGE) {
    const select = { id: true, record: true };
    const rows = await database.pendingDecision.findMany({ orderBy: { id: 'asc' }, skip, take: PAGE, select });
    for (const { id, record } of rows) {
      const erased = record && eraseFromBytes(eraser, 'decision', record, rewriteRecord);
      if (erased) await database.pendingDecision.updateMany({ where: { id }, data: { record: erased } });
    }
    more = rows.length === PAGE;
  }
}

export function findInQueues(ctx: Context, text: string): Holder[] {
  const holds = (bytes: Uint8Array) => rewriteRecord(bytes, (stored) => stored.replaceAll(text, '')) !== bytes;
  return listProfiles(ctx.home).flatMap((profile) =>
    SUBSYSTEMS.flatMap((subsystem) => Object.values(readQueue(profile, subsystem)).flat())
      .filter(({ bytes }) => bytes && holds(bytes))
      .map(({ path }) => ({ kind: 'pending', profile: profile.name, location: path })),
  );
}

/** The same bytes if `rewrite` changes none of the record's texts, however JSON spells them. */
export function rewriteRecord(bytes: Uint8Array, rewrite: Rewrite): Uint8Array {
  const inAnyLineEnding: Rewrite = (part) => {
    const plain = normalizeNewlines(part);
    return rewrite(plain) === plain ? part : rewrite(plain);
  };
  return rewriteText(bytes, (text) => rewritePendingRecord(text, inAnyLineEnding));
}
