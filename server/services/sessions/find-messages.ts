import { setImmediate as letOthersRun } from 'node:timers/promises';
import { inBatches } from '@/server/rules/sessions/lists';
import { hasId, toMessages, type Message } from '@/server/rules/sessions/messages';
import type { SearchRole } from '@/server/rules/sessions/passages';
import { plainQuery } from '@/server/rules/sessions/search/query';
import type { SessionReader, StoredMessage } from '@/server/rules/sessions/stored';
import { MEMORY_CALL_TERM } from '@/server/storage/search-index/documents';
import { termExpression } from '@/server/storage/search-index/postings';
import type { IndexedConversation } from '@/server/storage/search-index/view';
import type { Context } from '../context';
import { describeLineage } from './catalog';
import { catchUp } from './indexing/progress';
import { readDocuments, readLineage } from './ranking/confirm';
import { lookUp, narrow, readIndexes, type SearchedIndex, type Snapshot } from './ranking/look-up';
import { bestFirst } from './ranking/order';
import { scoreDocuments } from './ranking/score';
import type { Sheet } from './ranking/sheet';
import type { Conversation } from './schemas';
import { findScopes, ScopeSet } from './scopes';

interface FindInput {
  profile: string;
  roles: readonly SearchRole[];
  /** A message must hold one phrase of each list, by stems and whatever the punctuation. */
  all?: readonly (readonly string[])[];
  /** Ranks the messages that hold some of this text's words, best first. Without it, they come newest first. */
  about?: string;
  limit?: number;
  /** Judges a message before its neighbours are read. One that fails still counts towards the limit. */
  keep?: (found: Pick<FoundMessage, 'conversation' | 'message'>) => boolean;
  /** How many messages to bring from each side. */
  before?: number;
  after?: number;
}

interface FoundMessage {
  conversation: Conversation;
  role: SearchRole;
  message: Message;
  before: Message[];
  after: Message[];
}

interface Match {
  snapshot: Snapshot;
  indexed: IndexedConversation;
  id: number;
  key: number;
}

const BATCH = 50;

/**
 * Single messages, where search gives conversations. With only the role `memory`, it lists every such call.
 * `total` is how many match by the index, beyond the limit too.
 */
export async function findMessages(ctx: Context, input: FindInput, patienceMs?: number) {
  using set = findScopes(ctx, input.profile, patienceMs);
  await catchUp(set);
  const query = plainQuery(input.about ?? '');
  const looked = await readIndexes(set, (indexes) =>
    indexes.map((index) => {
      const lookup = lookUp(index, query, { roles: input.roles });
      const isHopeless = input.about !== undefined && lookup.lists.every((list) => list.length === 0);
      return { lookup, required: isHopeless ? undefined : markRequired(index, input) };
    }),
  );
  const lookups = looked.map(({ lookup }) => lookup);
  const sheets = input.about === undefined ? [] : scoreDocuments(lookups, query);
  const matches = looked.flatMap(({ lookup, required }, place) => listMatches(lookup, required, sheets[place], input));
  const found = await readMatches(set, matches, input);
  return { found, total: matches.length, indexing: set.indexing, problems: set.problems };
}

async function readMatches(set: ScopeSet, matches: readonly Match[], input: FindInput) {
  const { limit = Infinity, keep } = input;
  const found: FoundMessage[] = [];
  let passedOver = 0;
  const laterFirst = (a: Match, b: Match) => b.id - a.id;
  const ordered = bestFirst(matches, ({ key }) => key, laterFirst);
  for (const batch of inBatches(ordered, Math.min(limit, BATCH))) {
    await set.preload(
      batch.map(({ snapshot: { scope, columns }, indexed: { sessionIds }, id }) => ({
        scope,
        sessionIds,
        messageIds: [columns.messageId[id] ?? 0],
      })),
    );
    for (const { snapshot, indexed, id } of batch) {
      await set.read(snapshot.scope, async (reader) => {
        const lineage = await readLineage(reader, indexed);
        const [document] = lineage ? await readDocuments(reader, snapshot, indexed, lineage, [id]) : [];
        if (!lineage || !document || document.role === 'title') return;
        const conversation = describeLineage(snapshot.scope, lineage);
        if (keep && !toMessages([document.message]).some((message) => keep({ conversation, message }))) {
          passedOver++;
          return;
        }
        const around = await readAround(reader, document.message, input);
        if (around) found.push({ conversation, role: document.role, ...around });
      });
      if (found.length + passedOver >= limit) return found;
    }
    await letOthersRun();
  }
  return found;
}

/** With a sheet, its hits by score. Without one, the required documents by time. */
function listMatches(
  snapshot: Snapshot,
  required: Uint8Array | undefined,
  sheet: Sheet | undefined,
  { roles }: FindInput,
): Match[] {
  const { columns, conversations, conversationOf } = snapshot;
  const matches: Match[] = [];
  const add = (id: number, key: number) => {
    const indexed = conversations[conversationOf[columns.session[id] ?? 0] ?? -1];
    if (indexed && indexed.kind !== 'subagent') matches.push({ snapshot, indexed, id, key });
  };
  if (sheet) sheet.forEachHit((id, score) => (!required || required[id]) && add(id, score));
  else if (required) narrow(markedIds(required), columns, { roles }).forEach((id) => add(id, columns.time[id] ?? 0));
  return matches;
}

/** By document id, 1 for those that hold what is required. Undefined if nothing is. */
function markRequired({ postings, columns }: SearchedIndex, input: FindInput): Uint8Array | undefined {
  // A lookup for each phrase costs less than one for all of them: FTS5 visits every branch of an OR at each row.
  const groups = (input.all ?? []).map((phrases) => phrases.map((phrase) => postings.ofText(phrase)));
  if (input.roles.every((role) => role === 'memory'))
    groups.push([postings.documents(termExpression(MEMORY_CALL_TERM))]);
  let marks: Uint8Array | undefined;
  for (const lists of groups) {
    const earlier = marks;
    marks = new Uint8Array(columns.session.length);
    for (const list of lists) markAll(marks, list, earlier);
  }
  return marks;
}

function markAll(marks: Uint8Array, ids: Uint32Array, onlyAmong?: Uint8Array): void {
  for (let at = 0; at < ids.length; at++) {
    const id = ids[at] ?? 0;
    if (!onlyAmong || onlyAmong[id]) marks[id] = 1;
  }
}

function markedIds(marks: Uint8Array): Uint32Array {
  const ids: number[] = [];
  for (let id = marks.indexOf(1); id !== -1; id = marks.indexOf(1, id + 1)) ids.push(id);
  return new Uint32Array(ids);
}

/** Reads on past what was asked for, far enough to learn how each call turned out. */
async function readAround(reader: SessionReader, row: StoredMessage, { before = 0, after = 0 }: FindInput) {
  const earlier = await reader.neighbours(row, -before);
  const read = async (count: number) => [...earlier, row, ...(await reader.neighbours(row, count))];
  let rows = await read(Math.max(after, row.toolCalls?.length ?? 0));
  const lastCalls = rows.findLast((other) => other.toolCalls?.length)?.toolCalls?.length ?? 0;
  if (after > 0 && lastCalls > 0) rows = await read(after + lastCalls);
  const messages = toMessages(rows);
  const place = messages.findIndex((other) => hasId(other, row.id));
  const message = messages[place];
  return message && { message, before: messages.slice(0, place), after: messages.slice(place + 1, place + 1 + after) };
}
