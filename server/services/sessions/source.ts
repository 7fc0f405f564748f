import type { Profile } from '@/server/hermes/profiles';
import type { RecentSessions, StoredMessage, StoredSession, StoreMark } from '@/server/rules/sessions/stored';
import type { Gathered } from '@/server/storage/search-index/files';
import type { Context } from '../context';

/** A place that holds conversations. It also runs in the index worker, with a context of the worker's own. */
export interface SessionSource {
  /** Shown as a conversation's `store`, and part of its index file's name. */
  name: string;
  /**
   * Changes whenever the profile's conversations may have. It is polled, so it reads file metadata and opens nothing.
   * Undefined when there is nothing to open. A final "?" says that a write may still be on its way.
   */
  stamp(ctx: Context, profile: Profile): string | undefined;
  /** Changes when the whole store has been swapped for another, so that every session is read again. */
  identity?(ctx: Context, profile: Profile): string;
  /** For a store that is filled from another: takes in what is new until the deadline, before its index is updated. */
  gather?(ctx: Context, profile: Profile, earlier: Gathered | undefined, deadline: number): Promise<Gathered>;
  /** Failures, here and in the reader, must be AppErrors. */
  open(ctx: Context, profile: Profile): Promise<SessionReader>;
}

/** Open for one request or one batch. */
export interface SessionReader {
  /** All sessions, or those of `ids` that exist. */
  sessions(ids?: readonly string[]): Promise<StoredSession[]>;
  children(ids: readonly string[]): Promise<StoredSession[]>;
  recent(since?: StoreMark): Promise<RecentSessions>;
  /** For each session's id, a value that changes when a message of it is added or removed. */
  versions(ids?: readonly string[]): Promise<Map<string, string>>;
  /** A session's messages in id order. With `spokenOnly`, tool results and calls other than `memory` may be left out. */
  messages(sessionId: string, options?: { spokenOnly?: boolean }): Promise<StoredMessage[]>;
  messagesById(ids: readonly number[]): Promise<StoredMessage[]>;
  /** In id order: up to `before` messages with a lower id than `id`, and up to `after` with a higher one. */
  neighbours(sessionId: string, id: number, before: number, after: number): Promise<StoredMessage[]>;
  /** The chats that can still get a turn. `activeSince` gives the ids of the sessions that were active after a time. */
  openChats(activeSince: (seconds: number) => Promise<string[]>): Promise<OpenSession[]>;
  close(): void;
}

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
