import { hasCode } from '@/server/rules/errors';
import { groupLineages, sessionsOf, type Lineage } from '@/server/rules/sessions/lineage';
import type { RecentSessions, SessionReader, StoredSession, StoreMark } from '@/server/rules/sessions/stored';

/** Between two whole listings. A session takes some 60 µs, so they take a thousandth of the time at most. */
export const REST_MS_PER_SESSION = 60;

interface Listing {
  lineages: Lineage[];
  /** Whether these are all that there are, and not just those that may have changed. */
  isWhole: boolean;
  mark?: StoreMark;
}

/**
 * The conversations that have grown since a mark, and the latest few, at a cost that does not depend on how many there
 * are. When the sessions no longer add up, one was deleted, and all are listed. A change to an old session that
 * brings no message goes unseen, so a follower must list everything now and then.
 */
export async function listChanges(
  reader: SessionReader,
  since: StoreMark | undefined,
  countKnown: (ids: string[]) => number | Promise<number>,
): Promise<Listing> {
  const { ids = [], mark } = await reader.recent(since).catch((error: unknown): Partial<RecentSessions> => {
    // The latest messages may be on a damaged page, which a whole listing does not read.
    if (hasCode(error, 'state_db_damaged')) return {};
    throw error;
  });
  if (mark && since && mark.lastMessage >= since.lastMessage) {
    const lineages = await readLineagesOf(reader, ids);
    const listed = sessionsOf(lineages).map(({ id }) => id);
    const added = listed.length - (await countKnown(listed));
    if (since.sessions + added === mark.sessions) return { lineages, mark, isWhole: listed.length === mark.sessions };
  }
  return { lineages: groupLineages(await reader.sessions()), mark, isWhole: true };
}

/** The conversations that have these sessions, found by following compressions both ways. */
export async function readLineagesOf(reader: SessionReader, ids: readonly string[]): Promise<Lineage[]> {
  const wanted = new Set(ids);
  const found = new Map<string, StoredSession>();
  const isCompressed = ({ endReason }: StoredSession) => endReason === 'compression';
  for (let fresh = await reader.sessions(ids); fresh.length > 0;) {
    for (const session of fresh) found.set(session.id, session);
    const compressed = fresh.filter(isCompressed).map(({ id }) => id);
    const parents = fresh
      .filter((session) => wanted.has(session.id) || isCompressed(session))
      .flatMap(({ parentId }) => (parentId && !found.has(parentId) ? parentId : []));
    fresh = [
      ...(parents.length > 0 ? await reader.sessions(parents) : []),
      ...(compressed.length > 0 ? await reader.children(compressed) : []),
    ].filter(({ id }) => !found.has(id));
  }
  return groupLineages([...found.values()]).filter(({ members }) => members.some(({ id }) => wanted.has(id)));
}
