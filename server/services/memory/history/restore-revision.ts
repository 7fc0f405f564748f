import { resolveProfile } from '@/server/hermes/profiles';
import type { Context } from '../../context';
import { loadRevision } from './revisions';
import { restorable, rewind } from './rewind';
import type { HistoryWrite, RevisionInput } from './schemas';

/** Puts back a whole state, even one over today's limit: whatever was overwritten can be restored. */
export async function restoreRevision(ctx: Context, input: RevisionInput): Promise<HistoryWrite> {
  const profile = resolveProfile(ctx.home, input.profile);
  const revision = await loadRevision(await ctx.db(), profile, input.id);
  return rewind(ctx, profile, revision, 'restore', () => restorable(revision.content));
}
