import { crc32 } from 'node:zlib';
import { toIsoTime } from '@/server/rules/sessions/decode';
import { groupLineages, type Lineage } from '@/server/rules/sessions/lineage';
import { passagesOf } from '@/server/rules/sessions/passages';
import type { Matcher } from '@/server/rules/sessions/search/highlight';
import { makeSnippet } from '@/server/rules/sessions/search/snippet';
import type { SessionReader, StoredMessage } from '@/server/rules/sessions/stored';
import { DOCUMENT_ROLES, type DocumentRole } from '@/server/storage/search-index/documents';
import { holds } from '@/server/storage/search-index/id-lists';
import type { IndexedConversation } from '@/server/storage/search-index/view';
import { describeLineage } from '../catalog';
import { nudgeIndex } from '../indexing/progress';
import { readOpening } from '../read-conversation';
import type { Hit, SearchResult } from '../schemas';
import { Scope } from '../scopes';
import type { Snapshot } from './look-up';
import type { Candidate } from './score';
import type { ScoredHit, Sheet } from './sheet';

// The index only proposes. Whatever is shown has just been read from its source.

interface Confirming {
  matcher: Matcher;
  phrases: readonly string[];
  hitsWanted: number;
}

interface FreshDocument {
  role: DocumentRole;
  text: string;
  message: StoredMessage;
}

const RETRY_BATCH = 32;
/** More than words can score. */
const NAMED_SCORE = 3;

/** A candidate's hits in the order in which they are tried. */
export function rankHits({ sheet, place }: Candidate, phrases: readonly string[]): ScoredHit[] {
  const ranked = sheet.hitsOf(place).map((hit) => ({
    hit,
    isTitle: Number(isTitle(sheet, hit)),
    phrases: phrasesOf(sheet, hit, phrases).length,
  }));
  ranked.sort(
    (a, b) => a.isTitle - b.isTitle || b.phrases - a.phrases || b.hit.score - a.hit.score || a.hit.id - b.hit.id,
  );
  return ranked.map(({ hit }) => hit);
}

export async function confirmResult(
  reader: SessionReader,
  { sheet, conversation, score }: Candidate,
  rankedHits: readonly ScoredHit[],
  task: Confirming,
): Promise<SearchResult | undefined> {
  const lineage = await readLineage(reader, conversation);
  if (!lineage) {
    nudgeIndex(sheet.lookup.scope, conversation.sessionIds);
    return undefined;
  }

  const unseen = new Set(task.phrases);
  const mayHoldUnseen = (hit: ScoredHit) => phrasesOf(sheet, hit, task.phrases).some((phrase) => unseen.has(phrase));
  let queue = rankedHits;
  const found = new Map<string, { hit: Hit; phrases: number }>();
  let hitCount = 0;

  for (let size = task.hitsWanted; queue.length > 0; size = RETRY_BATCH) {
    const batch = unseen.size > 0 ? queue.filter(mayHoldUnseen).slice(0, size) : queue.slice(0, size);
    if (batch.length === 0) break;
    queue = queue.filter((hit) => !batch.includes(hit));
    const ids = batch.map(({ id }) => id);
    for (const document of await readDocuments(reader, sheet.lookup, conversation, lineage, ids)) {
      if (unseen.size === 0 && found.size >= task.hitsWanted) {
        if (document.role !== 'title') hitCount++;
        continue;
      }
      const { marks, phrases } = task.matcher(document.text);
      // A continuation repeats the last turns of the session before it.
      const key = `${document.role}:${document.message.timestamp}:${document.text}`;
      if (marks.length === 0 || found.has(key)) continue;
      for (const phrase of phrases) unseen.delete(phrase);
      // The result shows its title anyway, so that is a hit only for want of any other.
      if (document.role === 'title' && found.size > 0) continue;
      found.set(key, { hit: toHit(document, marks), phrases: phrases.length });
      hitCount++;
    }
    if (unseen.size === 0 && found.size >= task.hitsWanted) break;
  }
  if (unseen.size > 0 || found.size === 0) return undefined;

  const hits = [...found.values()].sort((a, b) => b.phrases - a.phrases).map(({ hit }) => hit);
  return {
    ...describeLineage(sheet.lookup.scope, lineage),
    score: Math.round(score * 1000) / 1000,
    hitCount: hitCount + queue.filter((hit) => !isTitle(sheet, hit)).length,
    hits: hits.slice(0, task.hitsWanted),
  };
}

/** A conversation that the query names by an id. Its hit is how it began. */
export async function confirmNamed(reader: SessionReader, scope: Scope, indexed: IndexedConversation) {
  const lineage = await readLineage(reader, indexed);
  if (!lineage) return undefined;
  const hits = (await readOpening(reader, lineage))
    .flatMap((message) => passagesOf(message).map((passage) => toHit({ ...passage, message }, [])))
    .slice(0, 1);
  return { ...describeLineage(scope, lineage), score: NAMED_SCORE, hitCount: hits.length, hits };
}

export async function readLineage(reader: SessionReader, indexed: IndexedConversation): Promise<Lineage | undefined> {
  const [lineage] = groupLineages(await reader.sessions(indexed.sessionIds));
  // Its kind can depend on a parent outside it, which the index has seen.
  return lineage && { ...lineage, kind: indexed.kind };
}

/** The documents' texts as they are now, in the given order, less those that are gone. A change is indexed again. */
export async function readDocuments(
  reader: SessionReader,
  { scope, columns }: Snapshot,
  indexed: IndexedConversation,
  lineage: Lineage,
  ids: readonly number[],
): Promise<FreshDocument[]> {
  const messages = await reader.messagesById(ids.map((id) => columns.messageId[id] ?? 0));
  return ids.flatMap((id) => {
    const role = DOCUMENT_ROLES[columns.role[id] ?? 0] ?? 'user';
    const message = messages.find((candidate) => candidate.id === columns.messageId[id]);
    const session = lineage.members.find((member) => member.id === message?.sessionId);
    const passage = message && session && passagesOf(message).find((candidate) => candidate.role === role);
    const text = role === 'title' ? session?.title : passage?.text;
    if (!text || crc32(text) !== columns.checksum[id]) nudgeIndex(scope, indexed.sessionIds);
    return message && text ? [{ role, text, message }] : [];
  });
}

function isTitle({ lookup }: Sheet, { id }: ScoredHit): boolean {
  return DOCUMENT_ROLES[lookup.columns.role[id] ?? 0] === 'title';
}

/** Those that it has by the index, which goes by stems and ignores punctuation. */
function phrasesOf({ lookup }: Sheet, { id }: ScoredHit, phrases: readonly string[]): string[] {
  return phrases.filter((_, place) => holds(lookup.lists[place] ?? new Uint32Array(), id));
}

function toHit({ role, text, message }: FreshDocument, marks: Hit['marks']): Hit {
  const { id: messageId, sessionId, timestamp } = message;
  return { messageId, sessionId, role, at: toIsoTime(timestamp), ...makeSnippet(text, marks) };
}
