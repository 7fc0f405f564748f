/** A session as a source holds it. Times are Unix seconds, and null stands for unknown. */
export interface StoredSession {
  id: string;
  /** "cli", "telegram", "cron" and so on: an open set. */
  source: string;
  title: string | null;
  model: string | null;
  startedAt: number | null;
  endedAt: number | null;
  endReason: string | null;
  lastActiveAt: number | null;
  /** The messages in the model's context. It falls after a compaction. */
  messageCount: number;
  /** Left out of lists, but still searched. */
  archived?: boolean;
  parentId?: string | null;
  /** Set when the session itself says how it came from its parent. */
  link?: 'branch' | 'reset' | 'delegate';
  /** The gateway's key for the chat. */
  chatKey?: string | null;
}

/** How far a store had got. Both numbers can be read without going through its sessions. */
export interface StoreMark {
  lastMessage: number;
  sessions: number;
}

export interface RecentSessions {
  /** Those with a message after the earlier mark or among the latest few, and the latest few to begin. */
  ids: string[];
  mark: StoreMark;
}

export const RECENT = { messages: 200, sessions: 100 };

export interface StoredToolCall {
  id: string | null;
  name: string;
  /** JSON text, as the model wrote it. */
  arguments: string;
}

/** A message that may be shown. Sources leave out the rewound and the hidden. */
export interface StoredMessage {
  /** Unique within a source and profile, and rising within a session. */
  id: number;
  sessionId: string;
  role: string;
  /** The text alone, without images. */
  content: string;
  timestamp: number | null;
  images?: number;
  toolCalls?: StoredToolCall[];
  toolCallId?: string | null;
  toolName?: string | null;
  /** Summarised away, so no longer in the model's context. */
  compacted?: boolean;
}

/** A chat that can still get a turn. */
export interface OpenSession {
  sessionId: string;
  /** What keeps it open: a gateway's route, a running process, or an agent that has not ended it. */
  heldBy: 'gateway' | 'process' | 'agent';
  /** Nothing names it as open, so it was inferred. */
  guessed?: boolean;
  pid?: number;
  /** The system prompt, or the part of it that holds memory. Null when none is stored. */
  prompt: string | null;
  /** The chat's name on its platform. */
  name?: string;
  promptTokens?: number;
}

/** A source of conversations, open for one request or one batch. Its failures are AppErrors. */
export interface SessionReader extends Disposable {
  /** All sessions, or those of `ids` that exist. */
  sessions(ids?: readonly string[]): Promise<StoredSession[]>;
  children(ids: readonly string[]): Promise<StoredSession[]>;
  recent(since?: StoreMark): Promise<RecentSessions>;
  /** For each session's id, a value that changes when a message of it is added or removed. */
  versions(ids?: readonly string[]): Promise<Map<string, string>>;
  /** A session's messages in id order. With `spokenOnly`, tool results are left out. */
  messages(sessionId: string, options?: { spokenOnly?: boolean }): Promise<StoredMessage[]>;
  messagesById(ids: readonly number[]): Promise<StoredMessage[]>;
  /** In id order: up to `count` messages after a place, or before it if the count is negative. */
  neighbours(place: Pick<StoredMessage, 'sessionId' | 'id'>, count: number): Promise<StoredMessage[]>;
  /** `activeSince` gives the ids of the sessions that were active after a time. */
  openChats(activeSince: (seconds: number) => Promise<string[]>): Promise<OpenSession[]>;
}
