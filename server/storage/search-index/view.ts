import type Sqlite from 'better-sqlite3';
import { unpackDocuments } from './documents';
import type { IndexState } from './files';
import type { ListedSession, SessionKey } from './writer';

interface LoadedSession extends Omit<ListedSession, 'version'>, SessionKey {
  documents: number;
  length: number;
}

export interface IndexedConversation extends Omit<LoadedSession, 'number' | 'root'> {
  sessionIds: string[];
}

const COLUMNS = {
  session: Uint32Array,
  messageId: Float64Array,
  checksum: Uint32Array,
  time: Uint32Array,
  length: Uint16Array,
  role: Uint8Array,
};

type Columns = { [Name in keyof typeof COLUMNS]: InstanceType<(typeof COLUMNS)[Name]> };

/**
 * The facts about every document, in arrays by document id: 23 bytes each. With these at hand, ranking asks
 * SQLite only for lists of ids, which costs a small part of what its own BM25 does for each row.
 */
export class IndexView {
  columns = allocate(0);
  conversations: IndexedConversation[] = [];
  /** By session number, a place in `conversations`. */
  conversationOf = new Int32Array(0);
  /** One more than the highest document id. */
  size = 0;
  private sessions = new Map<number, LoadedSession>();
  private epoch = '';
  private revision = -1;

  /** Loads what has changed since the last call. */
  refresh(database: Sqlite.Database, state: IndexState): void {
    if (state.epoch === this.epoch && state.revision === this.revision) return;
    const isNew = state.epoch !== this.epoch || state.revision < this.revision;
    if (isNew) this.sessions = new Map();
    if (isNew || state.nextDocument > this.columns.role.length) {
      this.columns = allocate(Math.ceil(state.nextDocument * 1.1), isNew ? undefined : this.columns);
    }
    const rows = database
      .prepare<[number], Omit<LoadedSession, 'documents' | 'length'> & { packed: Buffer | null }>(
        `SELECT number, id, root, kind, source, startedAt, lastActiveAt, packed
         FROM sessions LEFT JOIN documents ON session = number WHERE revision > ?`,
      )
      .iterate(isNew ? -1 : this.revision);
    // Cleared first, so that a failure half way makes the next call start afresh.
    this.epoch = '';
    let changed = isNew;
    for (const { packed, ...session } of rows) {
      this.sessions.set(session.number, Object.assign(session, this.load(session.number, packed)));
      changed = true;
    }
    if (changed) this.group();
    this.epoch = state.epoch;
    this.revision = state.revision;
    this.size = state.nextDocument;
  }

  private load(session: number, packed: Buffer | null): Pick<LoadedSession, 'documents' | 'length'> {
    const { columns } = this;
    const documents = unpackDocuments(packed);
    let length = 0;
    for (const document of documents) {
      columns.session[document.id] = session;
      columns.messageId[document.id] = document.messageId;
      columns.checksum[document.id] = document.checksum;
      columns.time[document.id] = document.time;
      columns.length[document.id] = document.length;
      columns.role[document.id] = document.role;
      length += document.length;
    }
    return { documents: documents.length, length };
  }

  private group(): void {
    const places = new Map<string, number>();
    const conversations: IndexedConversation[] = [];
    const highest = [...this.sessions.keys()].reduce((most, number) => Math.max(most, number), 0);
    const conversationOf = new Int32Array(highest + 1).fill(-1);
    for (const {
      number,
      id,
      root,
      kind,
      source,
      startedAt,
      lastActiveAt,
      documents,
      length,
    } of this.sessions.values()) {
      const place = places.get(root) ?? conversations.length;
      places.set(root, place);
      conversationOf[number] = place;
      const conversation = (conversations[place] ??= {
        id: root,
        kind,
        source,
        startedAt,
        lastActiveAt,
        sessionIds: [],
        documents: 0,
        length: 0,
      });
      conversation.sessionIds.push(id);
      conversation.documents += documents;
      conversation.length += length;
    }
    this.conversations = conversations;
    this.conversationOf = conversationOf;
  }
}

function allocate(capacity: number, earlier?: Columns): Columns {
  const columns = Object.entries(COLUMNS).map(([name, Type]) => {
    const column = new Type(capacity);
    if (earlier) column.set(earlier[name as keyof Columns]);
    return [name, column];
  });
  return Object.fromEntries(columns) as Columns;
}
