import { useQueryClient, type Query, type QueryClient } from '@tanstack/react-query';
import { useSubscription } from '@trpc/tanstack-react-query';
import { useEffect } from 'react';
import { reloadQueries } from '../lib/reload';
import { useTRPC } from '../lib/trpc';
import { useVisible } from '../lib/use-visible';

const HIDDEN_REFRESH_MS = 20_000;
const PREFETCH_FRESH_MS = 10_000;

/** Routers whose answers also depend on a topic other than their own. */
const DEPENDENTS: Record<string, string[] | undefined> = {
  memory: ['history', 'profiles', 'pending', 'settings', 'doctor', 'checkup', 'skills', 'learning'],
  skills: ['pending', 'learning'],
  models: ['pending', 'doctor', 'checkup'],
  pending: ['doctor', 'checkup', 'learning'],
  sessions: ['doctor'],
};

let streamsOpened = 0;
let heardChange = false;

/** Only prefetched data counts as fresh, and not after a change, which may be heard before that data arrives. */
export function staleTime(query: Pick<Query, 'isFetched'>): number {
  return query.isFetched() || heardChange ? 0 : PREFETCH_FRESH_MS;
}

/** Reloads queries as the server sees files change. Gives false while the server cannot be reached. */
export function useLiveUpdates(since: number): boolean {
  const trpc = useTRPC();
  const queryClient = useQueryClient();
  const visible = useVisible();

  // A browser allows six connections to a server, so a hidden tab gives up its stream and polls instead.
  const subscription = useSubscription(
    trpc.home.changes.subscriptionOptions(since, {
      enabled: visible,
      onStarted: () => catchUp(queryClient),
      onData: (topic) => reloadTopic(queryClient, topic),
    }),
  );
  useEffect(() => {
    if (visible) return;
    const timer = setInterval(() => void queryClient.invalidateQueries({ queryKey: [['pending']] }), HIDDEN_REFRESH_MS);
    return () => clearInterval(timer);
  }, [visible, queryClient]);

  return !subscription.error;
}

/** The first stream tells what changed since the prefetch. A later one may reach a new server, which cannot. */
function catchUp(queryClient: QueryClient): void {
  if (streamsOpened++ > 0 || performance.now() > PREFETCH_FRESH_MS) void reloadQueries(queryClient);
}

function reloadTopic(queryClient: QueryClient, topic: string): void {
  heardChange = true;
  for (const name of [topic, ...(DEPENDENTS[topic] ?? [])]) void queryClient.invalidateQueries({ queryKey: [[name]] });
}
