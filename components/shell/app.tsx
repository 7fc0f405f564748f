'use client';

import { HydrationBoundary, QueryClient, QueryClientProvider, type DehydratedState } from '@tanstack/react-query';
import { useState, type ReactNode } from 'react';
import { queryClient } from '../lib/api';
import type { Preferences } from '../lib/preferences';
import { PreferencesProvider } from './preferences-provider';
import { Shell } from './shell';

interface AppProps {
  preferences: Preferences;
  /** The shell's prefetched queries, and the server's time before they ran. */
  state?: DehydratedState;
  since: number;
  children: ReactNode;
}

export function App({ preferences, state, since, children }: AppProps) {
  // On the server each request has a cache of its own, so that none sees another's answers or keeps them alive.
  const [cache] = useState(() => (typeof window === 'undefined' ? new QueryClient() : queryClient));
  return (
    <QueryClientProvider client={cache}>
      <PreferencesProvider initial={preferences}>
        <HydrationBoundary state={state}>
          <Shell since={since}>{children}</Shell>
        </HydrationBoundary>
      </PreferencesProvider>
    </QueryClientProvider>
  );
}
