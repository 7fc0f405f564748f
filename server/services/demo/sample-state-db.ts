import Sqlite from 'better-sqlite3';
import { asciiOnly } from '@/server/rules/sessions/decode';
import { sha256 } from '@/server/system/hash';

// Writes a state.db as Hermes would, for the demo, the tests and the benchmarks. Never point it at a real one.

interface SampleMessage {
  role: string;
  content: string;
  timestamp?: number;
  active?: boolean;
  compacted?: boolean;
  toolCalls?: { id?: string; name: string; arguments: unknown }[];
  toolCallId?: string;
  toolName?: string;
  displayKind?: string;
}

export interface SampleSession {
  id: string;
  source?: string;
  title?: string;
  model?: string;
  /** Unix seconds. */
  startedAt: number;
  endedAt?: number;
  endReason?: string;
  parentId?: string;
  modelConfig?: Record<string, string>;
  chatKey?: string;
  archived?: boolean;
  prompt?: string;
  /** Points a gateway route at it, which makes it an open chat. */
  route?: boolean | { display_name?: string; last_prompt_tokens?: number };
  messages: SampleMessage[];
}

const SECONDS_PER_TURN = 20;

/** The columns of schema 26 that memdesk reads. */
const SCHEMA = `
  CREATE TABLE IF NOT EXISTS sessions (
    id TEXT PRIMARY KEY, source TEXT NOT NULL, model TEXT, model_config TEXT, system_prompt TEXT,
    system_prompt_hash TEXT, parent_session_id TEXT, session_key TEXT, title TEXT, started_at REAL NOT NULL,
    ended_at REAL, end_reason TEXT, last_activity_at REAL, message_count INTEGER DEFAULT 0,
    rewind_count INTEGER DEFAULT 0, archived INTEGER DEFAULT 0, hidden INTEGER DEFAULT 0
  );
  CREATE TABLE IF NOT EXISTS messages (
    id INTEGER PRIMARY KEY AUTOINCREMENT, session_id TEXT NOT NULL, role TEXT NOT NULL, content TEXT,
    tool_call_id TEXT, tool_calls TEXT, tool_name TEXT, timestamp REAL NOT NULL,
    active INTEGER DEFAULT 1, compacted INTEGER DEFAULT 0, display_kind TEXT
  );
  CREATE INDEX IF NOT EXISTS idx_sessions_parent ON sessions (parent_session_id);
  CREATE INDEX IF NOT EXISTS idx_messages_session ON messages (session_id, timestamp);
  CREATE INDEX IF NOT EXISTS idx_messages_session_id ON messages (session_id, id);
  CREATE TABLE IF NOT EXISTS system_prompts (hash TEXT PRIMARY KEY, prompt TEXT);
  CREATE TABLE IF NOT EXISTS gateway_routing (
    scope TEXT, session_key TEXT, entry_json TEXT, updated_at REAL, PRIMARY KEY (scope, session_key)
  );
`;

/** A call to a tool and its result, as two messages. */
export function toolCall(name: string, given: unknown, result: unknown): SampleMessage[] {
  const id = `call_${sha256(JSON.stringify([name, given, result])).slice(0, 8)}`;
  const content = typeof result === 'string' ? result : JSON.stringify(result);
  return [
    { role: 'assistant', content: '', toolCalls: [{ id, name, arguments: given }] },
    { role: 'tool', content, toolCallId: id, toolName: name },
  ];
}

export function memoryCall(given: unknown, result: unknown = { success: true }): SampleMessage[] {
  return toolCall('memory', given, result);
}

/** Turns that alternate, beginning with the user's. */
export function turns(...texts: string[]): SampleMessage[] {
  return texts.map((content, place) => ({ role: place % 2 === 0 ? 'user' : 'assistant', content }));
}

/** Creates the file if need be. A session that is there already gets the messages appended. */
export function writeSampleSessions(file: string, sessions: Iterable<SampleSession>): void {
  const database = new Sqlite(file);
  try {
    database.pragma('synchronous = OFF');
    database.transaction(() => {
      database.exec(SCHEMA);
      const write = sessionWriter(database);
      for (const session of sessions) write(session);
    })();
  } finally {
    database.close();
  }
}

function sessionWriter(database: Sqlite.Database): (session: SampleSession) => void {
  const addSession = database.prepare(`
    INSERT INTO sessions (id, source, title, model, started_at, ended_at, end_reason, parent_session_id, model_config,
      session_key, archived, system_prompt_hash, message_count) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)
    ON CONFLICT (id) DO UPDATE SET message_count = message_count + excluded.message_count`);
  const addMessage = database.prepare(`
    INSERT INTO messages (session_id, role, content, timestamp, active, compacted, tool_calls, tool_call_id, tool_name,
      display_kind) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`);
  const lastTime = database.prepare<[string], number | null>(
    'SELECT max(timestamp) FROM messages WHERE session_id = ?',
  );
  const addPrompt = database.prepare('INSERT OR IGNORE INTO system_prompts VALUES (?, ?)');
  const addRoute = database.prepare("REPLACE INTO gateway_routing VALUES ('sample', ?, ?, ?)");

  return (session) => {
    const { id, source = 'cli', startedAt, prompt, route, messages } = session;
    const chatKey = session.chatKey ?? (route ? `agent:main:${source}:dm:${id}` : undefined);
    const hash = prompt === undefined ? undefined : sha256(prompt);
    const isLive = (message: SampleMessage) => message.active ?? !message.compacted;
    addSession.run(
      [id, source, session.title, session.model, startedAt, session.endedAt, session.endReason],
      [session.parentId, JSON.stringify(session.modelConfig), chatKey, Number(session.archived ?? false), hash],
      messages.filter(isLive).length,
    );
    if (hash) addPrompt.run(hash, prompt);
    if (route) addRoute.run(chatKey, JSON.stringify({ session_id: id, ...(route === true ? {} : route) }), startedAt);

    let time = lastTime.pluck().get(id) ?? startedAt;
    for (const message of messages) {
      time = message.timestamp ?? time + SECONDS_PER_TURN;
      addMessage.run(
        [id, message.role, message.content, time, Number(isLive(message)), Number(message.compacted ?? false)],
        [encodeCalls(message), message.toolCallId, message.toolName, message.displayKind],
      );
    }
  };
}

function encodeCalls({ toolCalls }: SampleMessage): string | undefined {
  const calls = toolCalls?.map(({ id, name, arguments: given }) => ({
    id,
    type: 'function',
    function: { name, arguments: JSON.stringify(given) },
  }));
  return calls && asciiOnly(JSON.stringify(calls));
}
