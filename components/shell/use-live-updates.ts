import { useSubscription } from '@trpc/tanstack-react-query';
import { useEffect } from 'react';
import { PREFETCH_FRESH_MS, queryClient, reloadQueries, reloadRouters, trpc } from '../lib/api';
import { useVisible } from '../lib/use-visible';

const HIDDEN_REFRESH_MS = 20_000;

/** Routers whose answers also depend on a topic other than their own. */
const DEPENDENTS: Record<string, string[] | undefined> = {
  memory: ['history', 'profiles', 'pending', 'settings', 'doctor', 'checkup', 'skills', 'learning'],
  skills: ['pending', 'learning'],
  models: ['pending', 'doctor', 'checkup'],
  pending: ['doctor', 'checkup', 'learning'],
  sessions: ['doctor'],
};

let streamsOpened = 0;

/** Reloads queries as the server sees files change. Gives false while the server cannot be reached. */
export function useLiveUpdates(since: number): boolean {
  const visible = useVisible();

  // A browser allows six connections to a server, so a hidden tab gives up its stream and polls instead.
  const subscription = useSubscription(
    trpc.home.changes.subscriptionOptions(since, {
      enabled: visible,
      onStarted: catchUp,
      onData: (topic) => reloadRouters([topic, ...(DEPENDENTS[topic] ?? [])]),
    }),
  );
  useEffect(() => {
    if (visible) return;
    const timer = setInterval(() => void queryClient.invalidateQueries({ queryKey: [['pending']] }), HIDDEN_REFRESH_MS);
    return () => clearInterval(timer);
  }, [visible]);

  return !subscription.error;
}

/** The first stream tells what changed since the prefetch. A later one may reach a new server, which cannot. */
function catchUp(): void {
  if (streamsOpened++ > 0 || performance.now() > PREFETCH_FRESH_MS) void reloadQueries();
}
