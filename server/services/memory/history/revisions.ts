import { parseRecord } from '@/server/hermes/pending-record';
import type { Profile } from '@/server/hermes/profiles';
import { AppError } from '@/server/rules/errors';
import { diffEntries } from '@/server/rules/memory/changes';
import { countUsed } from '@/server/rules/memory/entries';
import type { Target } from '@/server/rules/targets';
import type { Database } from '@/server/storage/database';
import type { Revision } from '@/server/storage/generated/client';
import { entriesOf } from './content';
import type { RevisionView } from './schemas';

export async function loadRevision(database: Database, profile: Profile, id: number): Promise<Revision> {
  const revision = await database.revision.findFirst({ where: { id, profilePath: profile.key, tempFile: null } });
  if (revision) return revision;
  throw new AppError('revision_not_found', `Profile '${profile.name}' has no revision ${id}.`, { id });
}

export function loadPrevious(
  database: Database,
  { profilePath, target, sequence }: Revision,
): Promise<Revision | null> {
  return database.revision.findUnique({
    where: { profilePath_target_sequence: { profilePath, target, sequence: sequence - 1 } },
  });
}

export async function describeRevision(
  database: Database,
  profileName: string,
  revision: Revision,
): Promise<RevisionView> {
  const previous = await loadPrevious(database, revision);
  const entries = entriesOf(revision.content);
  return {
    id: revision.id,
    profile: profileName,
    target: revision.target as Target,
    at: revision.createdAt.toISOString(),
    actor: { kind: revision.actorKind as RevisionView['actor']['kind'], name: revision.actorName ?? undefined },
    cause: revision.cause,
    proposedBy: revision.cause === 'approval' ? await findProposer(database, revision) : undefined,
    changes: previous ? diffEntries(entriesOf(previous.content), entries) : [],
    used: countUsed(entries),
    entryCount: entries.length,
  };
}

/** An approval's reference ends in the token of its decision, which keeps the staged record. */
async function findProposer(database: Database, { reference }: Revision): Promise<string | undefined> {
  const token = reference?.split(':').at(-1) ?? '';
  const decision = await database.pendingDecision.findUnique({
    where: { token },
    select: { record: true, recordId: true },
  });
  const origin = decision?.record ? parseRecord(decision.record, 'memory', decision.recordId).origin : 'unknown';
  return origin === 'unknown' ? undefined : origin;
}
