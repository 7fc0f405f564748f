import { useQuery } from '@tanstack/react-query';
import { useLocale } from 'next-intl';
import { useEffect } from 'react';
import { chooseEvents, type NotifiableEvent, type Wish } from '@/server/rules/notifications/events';
import { composeMessage, type Message } from '@/server/rules/notifications/message';
import { parseJson } from '@/server/rules/text';
import { trpc } from '../lib/api';
import { readStored, useStored, writeStored } from '../lib/browser-store';

const WISH_KEY = 'memdesk:notifications';
const SHOWN_KEY = 'memdesk:notified';
/** A hidden tab has no stream of changes. */
const POLL_MS = 20_000;
/** Events that are over are remembered for a while, since an undo can bring one back. */
const PAST_IDS = 200;

/** False over plain HTTP from another device, and on an iPhone until the page is on its home screen. */
export function canNotify(): boolean {
  return 'Notification' in window && 'serviceWorker' in navigator;
}

/** Undefined while this browser's notifications are off. */
export function useBrowserWish(): [Wish | undefined, (wish?: Wish) => void] {
  const stored = parseJson(useStored(WISH_KEY)) as Wish | undefined;
  const isOn = canNotify() && Notification.permission === 'granted';
  return [isOn ? stored : undefined, (wish) => writeStored(WISH_KEY, wish ? JSON.stringify(wish) : '')];
}

/** Gives those of the events that no tab has shown, and notes them as shown. */
export function takeUnshown(events: readonly NotifiableEvent[]): NotifiableEvent[] {
  const past = new Set(readStored(SHOWN_KEY).split(' '));
  const unshown = events.filter(({ id }) => !past.delete(id));
  if (unshown.length > 0)
    writeStored(SHOWN_KEY, [...[...past].slice(-PAST_IDS), ...events.map(({ id }) => id)].join(' '));
  return unshown;
}

/** Two tabs that show the same `tag` show one notification. */
export async function showNotification({ title, body, path }: Message, tag?: string): Promise<void> {
  await navigator.serviceWorker.register('/notifications.js');
  const registration = await navigator.serviceWorker.ready;
  await registration.showNotification(title, { body, tag, icon: '/icon-192.png', data: { path } });
}

export function BrowserNotifier(): null {
  const language = useLocale();
  const [wish] = useBrowserWish();
  const { data } = useQuery(
    trpc.notifications.events.queryOptions(
      { withText: wish?.withText },
      { enabled: wish !== undefined, refetchInterval: POLL_MS, refetchIntervalInBackground: true },
    ),
  );
  useEffect(() => {
    const events = wish && data ? chooseEvents(takeUnshown(data.events), wish) : [];
    // The permission may have been taken away since. Settings then shows the switch as off.
    if (events[0]) showNotification(composeMessage(events, language), events[0].id).catch(() => undefined);
  });
  return null;
}
