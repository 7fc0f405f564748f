import { dehydrate, HydrationBoundary, QueryClient, type DehydratedState, type QueryKey } from '@tanstack/react-query';
import type { TRPCClient } from '@trpc/client';
import { createTRPCOptionsProxy } from '@trpc/tanstack-react-query';
import { headers } from 'next/headers';
import { setTimeout } from 'node:timers/promises';
import type { ComponentType } from 'react';
import { callerOf, type AppRouter } from '@/server/api/bridge';

const PATIENCE_MS = 1000;

type Trpc = ReturnType<typeof createTRPCOptionsProxy<AppRouter>>;
type Queries = (false | { queryKey: QueryKey })[];
type Params = Record<string, string | undefined>;

/**
 * Runs queries as the visitor, for the browser's cache. One that fails or is slow is left out, so the browser
 * asks for it and shows its own states. Not for a query that starts programs or leaves the machine.
 */
export async function prefetch(
  choose: (trpc: Trpc, client: TRPCClient<AppRouter>) => Queries | Promise<Queries>,
): Promise<{ state?: DehydratedState; since: number }> {
  const since = Date.now();
  const request = await headers();
  // On a move between pages the browser has a live cache, and waiting here would only hold up the click.
  if (!request.get('accept')?.includes('text/html')) return { since };
  const queryClient = new QueryClient();
  const client = callerOf(request);
  const trpc = createTRPCOptionsProxy<AppRouter>({ client, queryClient });
  const load = async () =>
    Promise.all((await choose(trpc, client)).map(async (query) => query && queryClient.prefetchQuery(query)));
  await Promise.race([load().catch(() => undefined), setTimeout(PATIENCE_MS)]);
  const state = dehydrate(queryClient);
  // The browser knows prefetched data by its never having fetched it.
  for (const query of state.queries) query.state.dataUpdateCount = 0;
  return { state, since };
}

/** A page that arrives with its first queries, chosen from the URL. Their inputs must equal the page's own. */
export function prefetched(Page: ComponentType, choose: (trpc: Trpc, url: Params & { profile: string }) => Queries) {
  return async function Prefetched({ searchParams }: { searchParams: Promise<Params> }) {
    const { state } = await prefetch(async (trpc, client) => {
      const url = await searchParams;
      const { profiles } = await client.profiles.list.query();
      const profile = profiles.find(({ name, active }) => (url.profile ? name === url.profile : active))?.name;
      return profile ? choose(trpc, { ...url, profile }) : [];
    });
    return (
      <HydrationBoundary state={state}>
        <Page />
      </HydrationBoundary>
    );
  };
}
