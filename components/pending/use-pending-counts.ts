import { useQuery } from '@tanstack/react-query';
import { useTRPC } from '../lib/trpc';

export function usePendingCounts() {
  return useQuery(useTRPC().pending.counts.queryOptions()).data;
}
