import { useQuery } from '@tanstack/react-query';
import type { Outputs } from '@/server/api/types';
import type { ProviderName } from '@/server/rules/providers/names';
import { queryClient, trpc } from '../lib/api';
import { useProfile } from '../lib/profile';
import { useUrlParam } from '../lib/url-state';

export type StatusView = Outputs['providers']['status'];
export type Status = StatusView['providers'][number];
export type Memory = Outputs['providers']['memories']['list']['items'][number];

/** A query that contacts a provider runs when the user opens or asks for it, and never as part of a blanket reload. */
export const OUTBOUND = { meta: { manual: true }, staleTime: Infinity, refetchOnMount: 'always' } as const;

export function useStatus() {
  return useQuery(trpc.providers.status.queryOptions({ profile: useProfile() }));
}

/** With `contact` false it only shows what an earlier check found. */
export function useHealth({ name, configured, capabilities }: Status, contact: boolean) {
  const input = { profile: useProfile(), provider: name };
  const enabled = contact && configured && capabilities.health;
  return useQuery(trpc.providers.health.queryOptions(input, { ...OUTBOUND, enabled }));
}

/** Whose memories the page is looking at. */
export function useScope(provider: ProviderName) {
  const [user] = useUrlParam('user');
  return { profile: useProfile(), provider, user: user.trim() || undefined };
}

/** Asks the open provider again, without waiting for it. */
export function askAgain(): void {
  const { memories, health, preview } = trpc.providers;
  for (const router of [memories, health, preview]) void queryClient.invalidateQueries({ queryKey: router.pathKey() });
}
