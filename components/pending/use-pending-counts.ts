import { useQuery } from '@tanstack/react-query';
import { trpc } from '../lib/api';

export function usePendingCounts() {
  return useQuery(trpc.pending.counts.queryOptions()).data;
}
