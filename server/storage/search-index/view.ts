import { CONVERSATION_KINDS, type ConversationKind } from '@/server/rules/sessions/lineage';
import { sum } from '@/server/rules/sessions/lists';
import { visitDocuments } from './documents';
import type { OpenIndex } from './files';

export interface IndexedConversation {
  id: string;
  sessionIds: string[];
  kind: ConversationKind;
  source: string;
  startedAt: number | null;
  lastActiveAt: number | null;
  documents: number;
  length: number;
}

type SessionRow = [
  number: number,
  id: string,
  root: string,
  kind: ConversationKind,
  source: string,
  startedAt: number | null,
  lastActiveAt: number | null,
  packed: Buffer | null,
];

const COLUMNS = {
  /** 0 for a document that has been deleted. */
  session: Uint32Array,
  messageId: Float64Array,
  checksum: Uint32Array,
  time: Uint32Array,
  length: Uint16Array,
  role: Uint8Array,
};

type Columns = { [Name in keyof typeof COLUMNS]: InstanceType<(typeof COLUMNS)[Name]> };

/** What one index holds at one moment. */
export interface IndexContents {
  /** By document id. */
  columns: Columns;
  conversations: IndexedConversation[];
  /** By session number, a place in `conversations`, or -1. */
  conversationOf: Int32Array;
  documents: number;
  length: number;
}

/**
 * The facts about every document, in arrays by document id: 23 bytes each. With these at hand, ranking asks
 * SQLite only for lists of ids, which costs a small part of what its own BM25 does for each row.
 */
export class IndexView {
  private columns = allocate(0);
  /** By number, each session as a conversation of its own under its root's id. */
  private sessions = new Map<number, IndexedConversation>();
  private loaded?: { epoch: string; revision: number; contents: IndexContents };

  /** Loads only what has changed since the last call. */
  read({ database, state: { epoch, revision, nextDocument } }: OpenIndex): IndexContents {
    const earlier = this.loaded?.epoch === epoch && this.loaded.revision <= revision ? this.loaded : undefined;
    if (earlier?.revision === revision) return earlier.contents;
    // Cleared first, so that a failure half way makes the next call start afresh.
    this.loaded = undefined;
    if (!earlier) this.sessions = new Map();
    if (!earlier || nextDocument > this.columns.role.length) {
      this.columns = allocate(Math.ceil(nextDocument * 1.1), earlier && this.columns);
    }
    const rows = database
      .prepare<[number], SessionRow>(
        `SELECT number, id, root, kind, source, startedAt, lastActiveAt, packed
         FROM sessions LEFT JOIN documents ON session = number WHERE revision > ?`,
      )
      .raw();
    const changed = earlier && rows.all(earlier.revision);
    if (changed) this.forget(changed.map(([number]) => number));
    for (const row of changed ?? rows.iterate(-1)) this.load(row);
    const isSame = changed?.length === 0 && earlier?.contents.columns === this.columns;
    this.loaded = { epoch, revision, contents: isSame ? earlier.contents : this.group() };
    return this.loaded.contents;
  }

  private forget(numbers: readonly number[]): void {
    if (numbers.length === 0) return;
    const isForgotten = new Uint8Array(highest(numbers) + 1);
    for (const number of numbers) isForgotten[number] = 1;
    const { session } = this.columns;
    for (let id = 0; id < session.length; id++) if (isForgotten[session[id] ?? 0]) session[id] = 0;
  }

  private load([number, id, root, storedKind, source, startedAt, lastActiveAt, packed]: SessionRow): void {
    const { session, messageId, checksum, time, length, role } = this.columns;
    // Each search compares the kind of every match, and a shared string is compared without being read.
    const kind = CONVERSATION_KINDS.find((known) => known === storedKind) ?? storedKind;
    const loaded = { id: root, sessionIds: [id], kind, source, startedAt, lastActiveAt, documents: 0, length: 0 };
    visitDocuments(packed, (document) => {
      session[document.id] = number;
      messageId[document.id] = document.messageId;
      checksum[document.id] = document.checksum;
      time[document.id] = document.time;
      length[document.id] = document.length;
      role[document.id] = document.role;
      loaded.documents++;
      loaded.length += document.length;
    });
    this.sessions.set(number, loaded);
  }

  private group(): IndexContents {
    const conversationOf = new Int32Array(highest([...this.sessions.keys()]) + 1).fill(-1);
    const conversations: IndexedConversation[] = [];
    const places = new Map<string, number>();
    for (const [number, session] of this.sessions) {
      const place = places.get(session.id) ?? conversations.length;
      const others = conversations[place];
      places.set(session.id, place);
      conversationOf[number] = place;
      conversations[place] = others ? join(others, session) : session;
    }
    const documents = sum(conversations, (each) => each.documents);
    const length = sum(conversations, (each) => each.length);
    return { columns: this.columns, conversations, conversationOf, documents, length };
  }
}

function join(first: IndexedConversation, second: IndexedConversation): IndexedConversation {
  return {
    ...first,
    sessionIds: [...first.sessionIds, ...second.sessionIds],
    lastActiveAt: Math.max(first.lastActiveAt ?? 0, second.lastActiveAt ?? 0),
    documents: first.documents + second.documents,
    length: first.length + second.length,
  };
}

function highest(numbers: readonly number[]): number {
  return numbers.reduce((most, number) => Math.max(most, number), 0);
}

function allocate(capacity: number, earlier?: Columns): Columns {
  const columns = Object.entries(COLUMNS).map(([name, Type]) => {
    const column = new Type(capacity);
    if (earlier) column.set(earlier[name as keyof Columns]);
    return [name, column];
  });
  return Object.fromEntries(columns) as Columns;
}
