import { useQuery } from '@tanstack/react-query';
import type { Release } from '@/server/rules/release';
import { useTRPC } from './trpc';

/** The Hermes whose memory rules the server applies, for judging a draft by the same ones. */
export function useRelease(): Release {
  return useQuery(useTRPC().home.read.queryOptions()).data?.release;
}
