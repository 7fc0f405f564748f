import { readMemoryBytes } from '@/server/hermes/memory-file';
import { resolveProfile } from '@/server/hermes/profiles';
import { diffEntries } from '@/server/rules/memory/changes';
import type { Context } from '../../context';
import { entriesOf } from './content';
import { observeProfile } from './observe-store';
import { describeRevision, loadRevision } from './revisions';
import type { HistoryInput, HistoryPage, RevisionDetail, RevisionInput } from './schemas';

/** Newest first. */
export async function listHistory(
  ctx: Context,
  { target, limit, cursor, ...input }: HistoryInput,
): Promise<HistoryPage> {
  const profile = resolveProfile(ctx.home, input.profile);
  await observeProfile(ctx, profile);
  const database = await ctx.db();
  const rows = await database.revision.findMany({
    where: { profilePath: profile.key, target, tempFile: null, id: { lt: cursor } },
    orderBy: { id: 'desc' },
    take: limit + 1,
  });
  const page = rows.slice(0, limit);
  return {
    revisions: await Promise.all(page.map((row) => describeRevision(database, profile.name, row))),
    nextCursor: rows.length > limit ? page.at(-1)?.id : undefined,
  };
}

export async function showRevision(ctx: Context, input: RevisionInput): Promise<RevisionDetail> {
  const profile = resolveProfile(ctx.home, input.profile);
  const database = await ctx.db();
  const row = await loadRevision(database, profile, input.id);
  const revision = await describeRevision(database, profile.name, row);
  const entries = entriesOf(row.content);
  return {
    revision,
    entries,
    restoreChanges: diffEntries(entriesOf(readMemoryBytes(profile, revision.target)), entries),
  };
}
