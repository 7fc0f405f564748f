import type { Target } from '../targets';

/** The most pressing first. */
export const EVENT_KINDS = ['update_failed', 'waiting', 'lost', 'nearly_full'] as const;
export const CHANNEL_KINDS = ['ntfy', 'webhook'] as const;
export const LANGUAGES = ['en', 'zh'] as const;

export type EventKind = (typeof EVENT_KINDS)[number];
export type ChannelKind = (typeof CHANNEL_KINDS)[number];
export type Language = (typeof LANGUAGES)[number];

/** Something that the owner should hear of, once. */
export interface NotifiableEvent {
  /** The same for as long as it holds. */
  id: string;
  kind: EventKind;
  /** Absent for an update, which concerns them all. */
  profile?: string;
  subject?: Target | 'skills';
  at: string;
  /** The page that deals with it. */
  path: string;
  percent?: number;
  /** Words from memory or a skill. */
  text?: string;
}

/** What a channel or a browser wants to be told. */
export interface Wish {
  events: EventKind[];
  withText: boolean;
}

export function chooseEvents(events: readonly NotifiableEvent[], wish: Wish): NotifiableEvent[] {
  return events
    .filter(({ kind }) => wish.events.includes(kind))
    .map(({ text, ...event }) => (wish.withText ? { ...event, text } : event));
}
