'use client';

import { QueryClient, QueryClientProvider } from '@tanstack/react-query';
import { createTRPCClient, httpLink, httpSubscriptionLink, splitLink } from '@trpc/client';
import { useState, type ReactNode } from 'react';
import type { AppRouter } from '@/server/api/types';
import type { Preferences } from '../lib/preferences';
import { TRPCProvider } from '../lib/trpc';
import { PreferencesProvider } from './preferences-provider';
import { Shell } from './shell';

const url = '/api/trpc';

function createClients() {
  // The server is on this machine: being offline means nothing, and a refusal is no reason to retry.
  const queryClient = new QueryClient({
    defaultOptions: { queries: { retry: false, networkMode: 'always' }, mutations: { networkMode: 'always' } },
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

export function App({ preferences, children }: { preferences: Preferences; children: ReactNode }) {
  const [clients] = useState(createClients);
  return (
    <QueryClientProvider client={clients.queryClient}>
      <TRPCProvider {...clients}>
        <PreferencesProvider initial={preferences}>
          <Shell>{children}</Shell>
        </PreferencesProvider>
      </TRPCProvider>
    </QueryClientProvider>
  );
}
