'use client';

import { HydrationBoundary, QueryClient, QueryClientProvider, type DehydratedState } from '@tanstack/react-query';
import { createTRPCClient, httpLink, httpSubscriptionLink, splitLink } from '@trpc/client';
import { useState, type ReactNode } from 'react';
import type { AppRouter } from '@/server/api/types';
import type { Preferences } from '../lib/preferences';
import { TRPCProvider } from '../lib/trpc';
import { PreferencesProvider } from './preferences-provider';
import { Shell } from './shell';
import { staleTime } from './use-live-updates';

const url = '/api/trpc';

function createClients() {
  // The server is on this machine: being offline means nothing, and a refusal is no reason to retry.
  const queryClient = new QueryClient({
    defaultOptions: {
      queries: { retry: false, networkMode: 'always', staleTime },
      mutations: { networkMode: 'always' },
    },
  });
  const trpcClient = createTRPCClient<AppRouter>({
    links: [
      splitLink({
        condition: (operation) => operation.type === 'subscription',
        true: httpSubscriptionLink({ url }),
        false: httpLink({ url, methodOverride: 'POST' }),
      }),
    ],
  });
  return { queryClient, trpcClient };
}

interface AppProps {
  preferences: Preferences;
  /** The shell's prefetched queries, and the server's time before they ran. */
  state?: DehydratedState;
  since: number;
  children: ReactNode;
}

export function App({ preferences, state, since, children }: AppProps) {
  const [clients] = useState(createClients);
  return (
    <QueryClientProvider client={clients.queryClient}>
      <TRPCProvider {...clients}>
        <PreferencesProvider initial={preferences}>
          <HydrationBoundary state={state}>
            <Shell since={since}>{children}</Shell>
          </HydrationBoundary>
        </PreferencesProvider>
      </TRPCProvider>
    </QueryClientProvider>
  );
}
