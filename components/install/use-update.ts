import { useQuery } from '@tanstack/react-query';
import type { Outputs } from '@/server/api/types';
import { trpc } from '../lib/api';
import { setUrlParams } from '../lib/url-state';

export type Status = Outputs['update']['status'];
export type RunSummary = Status['runs'][number];
export type Run = Outputs['update']['run'];

export const POLL_MS = 400;

/** For a query that starts programs or leaves the machine, and so runs only when it is asked for. */
export const ON_REQUEST = { meta: { manual: true }, staleTime: Infinity, gcTime: 0 } as const;

/** A run is a process of its own, so it is polled, which also carries on through a restart of the server. */
export function useUpdateStatus() {
  return useQuery(
    trpc.update.status.queryOptions(undefined, {
      refetchInterval: ({ state }) => state.data?.runs[0]?.state === 'running' && POLL_MS,
    }),
  );
}

export function openRun({ id }: Pick<RunSummary, 'id'>): void {
  setUrlParams({ view: undefined, run: id }, 'push');
}

export function stateOf({ kind, state, outcome, partial }: RunSummary) {
  if (state !== 'done') return state;
  if (outcome === 'updated' && partial) return 'partial';
  return kind === 'restart' && outcome === 'up_to_date' ? 'restarted' : (outcome ?? 'failed');
}
