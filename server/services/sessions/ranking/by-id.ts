import { toIsoTime } from '@/server/rules/sessions/decode';
import { passagesOf } from '@/server/rules/sessions/passages';
import { namedSession } from '@/server/rules/sessions/search/query';
import { makeSnippet } from '@/server/rules/sessions/search/snippet';
import type { IndexedConversation } from '@/server/storage/search-index/view';
import { describeLineage } from '../catalog';
import type { SearchResult } from '../schemas';
import type { Scope } from '../scopes';
import type { SessionReader } from '../source';
import { readLineage } from './confirm';
import type { SearchedIndex } from './look-up';

export interface Named {
  scope: Scope;
  conversation: IndexedConversation;
}

/** More than words can score. */
const SCORE = 3;
const OPENING_MESSAGES = 4;

/** The conversations with a session whose id is the query, or ends with it. */
export function findNamed(
  indexes: readonly SearchedIndex[],
  text: string,
  isWanted: (conversation: IndexedConversation) => boolean,
): Named[] {
  const name = namedSession(text);
  if (!name) return [];
  return indexes.flatMap(({ postings, snapshot: { scope, conversations, conversationOf } }) => {
    const found = postings.sessionsNamed(name).flatMap((number) => conversations[conversationOf[number] ?? -1] ?? []);
    return [...new Set(found)].filter(isWanted).map((conversation) => ({ scope, conversation }));
  });
}

/** Its hit is how it began. Nothing, if it has gone. */
export async function confirmNamed({ scope, conversation }: Named, reader: SessionReader): Promise<SearchResult[]> {
  const lineage = await readLineage(reader, conversation);
  if (!lineage) return [];
  const opening = await reader.neighbours(lineage.root.id, -1, 0, OPENING_MESSAGES);
  const hits = opening
    .flatMap((message) =>
      passagesOf(message).map(({ role, text }) => ({
        messageId: message.id,
        sessionId: message.sessionId,
        role,
        at: toIsoTime(message.timestamp),
        ...makeSnippet(text, []),
      })),
    )
    .slice(0, 1);
  return [{ ...describeLineage(scope, lineage), score: SCORE, hitCount: hits.length, hits }];
}
