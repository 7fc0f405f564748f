import { resolveProfile } from '@/server/hermes/profiles';
import type { Prisma } from '@/server/storage/generated/client';
import type { Context } from '../../context';
import { describeChange } from './describe-change';
import { observeProfile } from './observe-store';
import { SHOWN } from './revisions';
import type { HistoryInput, HistoryPage, RevisionView } from './schemas';

const ROWS_PER_QUERY = 200;

/** Newest first. */
export async function listHistory(
  ctx: Context,
  { target, limit, cursor, ...input }: HistoryInput,
): Promise<HistoryPage> {
  const profile = resolveProfile(ctx.home, input.profile);
  await observeProfile(ctx, profile);
  const changes = await listChanges(ctx, { profilePath: profile.key, target }, limit + 1, cursor);
  const revisions = changes.slice(0, limit);
  return { revisions, nextCursor: changes.length > limit ? revisions.at(-1)?.id : undefined };
}

/** Each action once, at the last of its revisions that the filter lets through. */
export async function listChanges(
  ctx: Context,
  filter: Prisma.RevisionWhereInput,
  limit: number,
  cursor?: number,
): Promise<RevisionView[]> {
  const database = await ctx.db();
  const where = { ...filter, ...SHOWN };
  const changes: RevisionView[] = [];
  const seen = new Set<string>();
  for (let below = cursor; changes.length < limit;) {
    const rows = await database.revision.findMany({
      where: { ...where, id: { lt: below } },
      orderBy: { id: 'desc' },
      take: ROWS_PER_QUERY,
      select: { id: true, action: true },
    });
    for (const { id, action } of rows) {
      if (changes.length === limit || (action && seen.has(action))) continue;
      if (action) seen.add(action);
      const last = await database.revision.findFirst({
        where: action ? { ...where, action } : { id },
        orderBy: { id: 'desc' },
      });
      if (last?.id === id) changes.push(await describeChange(ctx, last));
    }
    if (rows.length < ROWS_PER_QUERY) break;
    below = rows.at(-1)?.id;
  }
  return changes;
}
