import type { ProviderNote, SettingName } from '@/server/rules/providers/names';
import type { Target } from '@/server/rules/targets';
import type { Setting } from './site';

export interface Memory {
  id: string;
  text: string;
  /** The provider's own word for it, such as "observation" or "user_pref". */
  kind?: string;
  score?: number;
  createdAt?: string;
  deletable: boolean;
}

export interface MemoryPage {
  items: Memory[];
  hasMore: boolean;
  total?: number;
  /** The provider holds more than it is able to list. */
  truncated?: boolean;
  /** How many of all its memories wait for `reindex`. */
  unindexed?: number;
}

/** What a provider cannot do is absent, so its capability flags cannot disagree with its code. */
export interface Adapter {
  health?(): Promise<{ version?: string; count?: number }>;
  /** Pages are numbered from 1. */
  list?(page: number): Promise<MemoryPage>;
  search?(query: string, limit: number): Promise<Memory[]>;
  /** Sends the text once. Only `find` tells whether the provider holds it. */
  store?(text: string, target: Target): Promise<unknown>;
  /** The id under which the provider holds this very text, read back from it. */
  find?(text: string): Promise<string | undefined>;
  delete?(id: string): Promise<unknown>;
  /** Adds what the plugin's own look-ups need to the memories that lack it, and says how many did. */
  reindex?(): Promise<number>;
  /** The text that Hermes's plugin builds for the model, before any spill. Empty when nothing is relevant. */
  recall?(query: string): Promise<string>;
  /** What Hermes's recall gives of a stored text when asked with it. Only where `recall` would also show something else. */
  recallStored?: (text: string) => Promise<string>;
  /** The users that one can choose between. */
  users?(): Promise<string[]>;
}

/** Only a chat that comes through a gateway has a user. */
export interface Chat {
  platform: string;
  user?: string;
}

export const TERMINAL_CHAT: Chat = { platform: 'cli' };

/** A provider as one profile's files set it up. Making one contacts nothing. */
export interface Provider {
  settings: Partial<Record<SettingName, Setting>>;
  /** Settings without which it cannot be used. */
  missing: SettingName[];
  /** "depends": it runs here, but may pass text to a language model elsewhere. By default, its endpoint tells. */
  leavesMachine?: 'yes' | 'no' | 'depends';
  notes: ProviderNote[];
  maxTextChars?: number;
  /** The setting because of which Hermes would not look, in this chat, where the adapter stores. */
  hiddenBy?: (chat: Chat) => string | undefined;
  adapter: Adapter;
}

export const PAGE_SIZE = 100;
