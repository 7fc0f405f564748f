import { plainQuery } from '@/server/rules/search/query';
import type { Lineage } from '@/server/rules/sessions/lineage';
import { toMessages, type Message } from '@/server/rules/sessions/messages';
import type { SearchRole } from '@/server/rules/sessions/passages';
import type { StoredMessage } from '@/server/rules/sessions/stored';
import { MEMORY_CALL_TERM } from '@/server/storage/search-index/documents';
import { combine, sequenceExpression, termExpression, type Postings } from '@/server/storage/search-index/postings';
import type { IndexedConversation } from '@/server/storage/search-index/view';
import type { Context } from '../context';
import { describeLineage } from './catalog';
import { indexer } from './indexing/indexer';
import { catchUp } from './indexing/progress';
import { readDocuments, readLineage } from './ranking/confirm';
import { lookUp, narrow, readIndexes, type Snapshot } from './ranking/look-up';
import { bestFirst } from './ranking/order';
import { scoreDocuments } from './ranking/score';
import type { Sheet } from './ranking/sheet';
import type { Conversation, ProfileProblem } from './schemas';
import { findScopes, Readers } from './scopes';
import type { SessionReader } from './source';

export interface FindInput {
  profile: string;
  roles: readonly SearchRole[];
  /** A message must hold one phrase of each list, by stems and whatever the punctuation. */
  all?: readonly (readonly string[])[];
  /** Ranks the messages that hold some of this text's words, best first. Without it, they come newest first. */
  about?: string;
  limit?: number;
  /** How many messages to bring from each side. */
  before?: number;
  after?: number;
}

export interface FoundMessage {
  conversation: Conversation;
  role: SearchRole;
  message: Message;
  before: Message[];
  after: Message[];
}

export interface FoundMessages {
  found: FoundMessage[];
  /** How many match by the index, beyond the limit too. */
  total: number;
  indexing: boolean;
  problems: ProfileProblem[];
}

interface Match {
  snapshot: Snapshot;
  indexed: IndexedConversation;
  id: number;
  key: number;
}

/** Single messages, where search gives conversations. With only the role `memory`, it lists every such call. */
export async function findMessages(ctx: Context, input: FindInput): Promise<FoundMessages> {
  const { scopes, problems } = findScopes(ctx, input.profile);
  const isBehind = await catchUp(ctx, scopes, problems);
  const query = plainQuery(input.about ?? '');
  const { found: lookups, indexing } = await readIndexes(ctx, scopes, problems, (postings, snapshot) => {
    const required = requiredDocuments(postings, snapshot, input);
    return { ...lookUp(postings, snapshot, query, { roles: input.roles }), required };
  });

  const sheets = input.about === undefined ? [] : scoreDocuments(lookups, query);
  const matches = lookups.flatMap((lookup, place) => listMatches(lookup, lookup.required, sheets[place]));

  const readers = new Readers(ctx, problems);
  const lineages = new Map<IndexedConversation, Lineage | undefined>();
  const found: FoundMessage[] = [];
  try {
    for (const { snapshot, indexed, id } of bestFirst(
      matches,
      ({ key }) => key,
      (a, b) => b.id - a.id,
    )) {
      if (found.length >= (input.limit ?? Infinity)) break;
      await readers.use(snapshot.scope, async (reader) => {
        const onStale = () => void ctx.use(indexer).request(snapshot.scope, { recheck: indexed.sessionIds });
        const lineage = lineages.get(indexed) ?? (await readLineage(reader, indexed));
        lineages.set(indexed, lineage);
        const [document] = lineage ? await readDocuments(reader, snapshot, lineage, [id], onStale) : [];
        if (!lineage || !document || document.role === 'title') return;
        const around = await readAround(reader, document.message, input);
        if (around)
          found.push({ conversation: describeLineage(snapshot.scope, lineage), role: document.role, ...around });
      });
    }
  } finally {
    readers.close();
  }
  return { found, total: matches.length, indexing: isBehind || indexing, problems: problems.list() };
}

/** With a sheet, its hits by score. Without one, the required documents by time. */
function listMatches(snapshot: Snapshot, required: Uint32Array | undefined, sheet: Sheet | undefined): Match[] {
  const { columns, conversations, conversationOf } = snapshot;
  const matches: Match[] = [];
  const add = (id: number, key: number) => {
    const indexed = conversations[conversationOf[columns.session[id] ?? 0] ?? -1];
    if (indexed && indexed.kind !== 'subagent') matches.push({ snapshot, indexed, id, key });
  };
  if (!sheet) {
    required?.forEach((id) => add(id, columns.time[id] ?? 0));
    return matches;
  }
  const isAllowed = new Uint8Array(columns.session.length).fill(required ? 0 : 1);
  required?.forEach((id) => (isAllowed[id] = 1));
  sheet.forEachHit((id, score) => isAllowed[id] && add(id, score));
  return matches;
}

function requiredDocuments(postings: Postings, snapshot: Snapshot, input: FindInput): Uint32Array | undefined {
  const groups = (input.all ?? []).map((phrases) => phrases.flatMap((phrase) => sequenceExpression(phrase) ?? []));
  if (groups.some((group) => group.length === 0)) return new Uint32Array();
  if (input.roles.every((role) => role === 'memory')) groups.push([termExpression(MEMORY_CALL_TERM)]);
  if (groups.length === 0) return undefined;
  const expression = combine(
    'AND',
    groups.map((group) => combine('OR', group)),
  );
  return narrow(postings.documents(expression), snapshot, { roles: input.roles });
}

/** Reads on past what was asked for, far enough to learn how each call turned out. */
async function readAround(reader: SessionReader, row: StoredMessage, { before = 0, after = 0 }: FindInput) {
  const read = async (count: number) => {
    const rows = await reader.neighbours(row.sessionId, row.id, before, count);
    return [...rows, row].sort((a, b) => a.id - b.id);
  };
  let rows = await read(Math.max(after, row.toolCalls?.length ?? 0));
  const lastCalls = rows.findLast((other) => other.toolCalls?.length)?.toolCalls?.length ?? 0;
  if (after > 0 && lastCalls > 0) rows = await read(after + lastCalls);
  const messages = toMessages(rows);
  const place = messages.findIndex(({ id, copies }) => id === row.id || copies?.includes(row.id));
  const message = messages[place];
  return message && { message, before: messages.slice(0, place), after: messages.slice(place + 1, place + 1 + after) };
}
