import { useQueryClient } from '@tanstack/react-query';
import { useSubscription } from '@trpc/tanstack-react-query';
import { useEffect, useSyncExternalStore } from 'react';
import { reloadQueries } from '../lib/reload';
import { useTRPC } from '../lib/trpc';

const HIDDEN_REFRESH_MS = 20_000;

/** Routers whose answers also depend on a topic other than their own. */
const DEPENDENTS: Record<string, string[] | undefined> = {
  memory: ['history', 'profiles', 'pending', 'settings', 'doctor'],
  pending: ['doctor'],
  sessions: ['doctor'],
};

/** Reloads queries as the server sees files change. Gives false while the server cannot be reached. */
export function useLiveUpdates(): boolean {
  const trpc = useTRPC();
  const queryClient = useQueryClient();
  const visible = useSyncExternalStore(
    onVisibilityChange,
    () => document.visibilityState === 'visible',
    () => false,
  );

  // A browser allows six connections to a server, so a hidden tab gives up its stream and polls instead.
  const subscription = useSubscription(
    trpc.home.changes.subscriptionOptions(undefined, {
      enabled: visible,
      onStarted: () => void reloadQueries(queryClient),
      onData(topic) {
        for (const name of [topic, ...(DEPENDENTS[topic] ?? [])])
          void queryClient.invalidateQueries({ queryKey: [[name]] });
      },
    }),
  );
  useEffect(() => {
    if (visible) return;
    const timer = setInterval(() => void queryClient.invalidateQueries({ queryKey: [['pending']] }), HIDDEN_REFRESH_MS);
    return () => clearInterval(timer);
  }, [visible, queryClient]);

  return !subscription.error;
}

function onVisibilityChange(listener: () => void): () => void {
  document.addEventListener('visibilitychange', listener);
  return () => document.removeEventListener('visibilitychange', listener);
}
