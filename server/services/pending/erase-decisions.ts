import { readQueue } from '@/server/hermes/pending-queue';
import { parseRecordJson, SUBSYSTEMS } from '@/server/hermes/pending-record';
import { listProfiles } from '@/server/hermes/profiles';
import { isRecord, normalizeNewlines } from '@/server/rules/text';
import { ERASED_MARK } from '@/server/storage/erasures';
import type { Context } from '../context';
import type { Holder } from '../feature';
import { rewriteText } from '../memory/history/content';

type Rewrite = (text: string) => string;

const PAGE = 100;
const JSON_ESCAPES = /(?:\\u[0-9a-fA-F]{4}|\\["\\/bfnrt])+/g;

/** Covers every profile of every home, as erasing from history does. */
export async function eraseFromDecisions(ctx: Context, text: string, dryRun: boolean): Promise<number> {
  const database = await ctx.db();
  let count = 0;
  for (let skip = 0, more = true; more; skip += PAGE) {
    const select = { id: true, record: true };
    const rows = await database.pendingDecision.findMany({ orderBy: { id: 'asc' }, skip, take: PAGE, select });
    for (const { id, record } of rows) {
      const erased = record && rewriteRecord(record, (stored) => stored.replaceAll(text, ERASED_MARK));
      if (!erased || erased === record) continue;
      count++;
      if (!dryRun)
        await database.pendingDecision.updateMany({ where: { id }, data: { record: new Uint8Array(erased) } });
    }
    more = rows.length === PAGE;
  }
  return count;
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
  const flattened = rewriteText(bytes, (text) => {
    const unescaped = normalizeNewlines(text.replace(JSON_ESCAPES, (escapes) => JSON.parse(`"${escapes}"`) as string));
    const rewritten = rewrite(unescaped);
    return rewritten === unescaped ? text : rewritten;
  });
  const envelope = flattened === bytes ? undefined : parseRecordJson(bytes);
  if (!isRecord(envelope)) return flattened;
  // The summary is cut short, and so may hold a part of the text that would not be recognised.
  const json = JSON.stringify(
    { ...envelope, summary: ERASED_MARK },
    (_key, value: unknown) => (typeof value === 'string' ? rewrite(normalizeNewlines(value)) : value),
    2,
  );
  return Buffer.from(rewrite(json));
}
