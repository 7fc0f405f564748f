import {
  matchQuery,
  QueryClient,
  useMutation,
  useQuery,
  type Query,
  type QueryFilters,
  type UseMutationOptions,
} from '@tanstack/react-query';
import { createTRPCClient, httpLink, httpSubscriptionLink, splitLink } from '@trpc/client';
import { createTRPCOptionsProxy } from '@trpc/tanstack-react-query';
import { useTranslations } from 'next-intl';
import { toast, type ExternalToast } from 'sonner';
import type { AppRouter } from '@/server/api/types';
import type { Release } from '@/server/rules/release';
import { useErrorToast } from './problems';

const url = '/api/trpc';
export const PREFETCH_FRESH_MS = 10_000;

let heardChange = false;

/** Only prefetched data counts as fresh, and not after a change, which may be heard before that data arrives. */
function staleTime(query: Pick<Query, 'isFetched'>): number {
  return query.isFetched() || heardChange ? 0 : PREFETCH_FRESH_MS;
}

// The server is on this machine: being offline means nothing, and a refusal is no reason to retry.
export const queryClient = new QueryClient({
  defaultOptions: { queries: { retry: false, networkMode: 'always', staleTime }, mutations: { networkMode: 'always' } },
});

export const client = createTRPCClient<AppRouter>({
  links: [
    splitLink({
      condition: (operation) => operation.type === 'subscription',
      true: httpSubscriptionLink({ url }),
      false: httpLink({ url, methodOverride: 'POST' }),
    }),
  ],
});

export const trpc = createTRPCOptionsProxy<AppRouter>({ client, queryClient });

/** The options of a list that comes in pages. */
export const BY_CURSOR = { getNextPageParam: <Cursor>(page: { nextCursor?: Cursor }) => page.nextCursor };

/**
 * Reloads what the page shows, except queries marked `meta: { manual: true }` because they are slow or leave the
 * machine. It settles once those that match `waitFor` are back, by default all of them.
 */
export function reloadQueries(waitFor: QueryFilters = {}): Promise<void> {
  const reload = (isAwaited: boolean) =>
    queryClient.invalidateQueries({
      predicate: (query) => !query.meta?.manual && matchQuery(waitFor, query) === isAwaited,
    });
  const awaited = reload(true);
  void reload(false);
  return awaited;
}

/** After the server has told of a change to what these routers answer. */
export function reloadRouters(names: string[]): void {
  heardChange = true;
  for (const name of names) void queryClient.invalidateQueries({ queryKey: [[name]] });
}

interface ActionOptions<Data, Failure, Variables> extends UseMutationOptions<Data, Failure, Variables> {
  /** The caller shows `error` itself. */
  inlineError?: boolean;
  /** The queries that must be fresh before it settles, where others on the page may be slow. */
  waitFor?: QueryFilters;
  /** Said in a toast on success. */
  done?: string | ((data: Data, variables: Variables) => string);
}

/**
 * `useMutation` for anything that changes data. It reloads what the page shows before it settles, and shows a
 * failure as a toast.
 */
export function useAction<Data, Failure, Variables>(
  procedure: { mutationOptions: () => UseMutationOptions<Data, Failure, Variables> },
  { inlineError, waitFor, done, ...options }: NoInfer<ActionOptions<Data, Failure, Variables>> = {},
) {
  const showError = useErrorToast();
  const mutation = useMutation({
    ...procedure.mutationOptions(),
    ...options,
    async onSuccess(data, variables, ...rest) {
      await reloadQueries(waitFor);
      if (done) toast.success(typeof done === 'string' ? done : done(data, variables));
      await options.onSuccess?.(data, variables, ...rest);
    },
    async onError(error, ...rest) {
      if (!inlineError) showError(error);
      await reloadQueries(waitFor);
      await options.onError?.(error, ...rest);
    },
  });
  // A failure is told once: in the toast, or else by the caller.
  return { ...mutation, error: inlineError ? mutation.error : null };
}

/** Gives a function that announces a change. With `undo`, which returns what to say once done, it offers Undo. */
export function useAnnounce() {
  const t = useTranslations('history');
  const showError = useErrorToast();
  type Undo = () => Promise<ExternalToast & { message: string }>;
  async function run(undo: Undo) {
    const { message, ...options } = await undo().finally(reloadQueries);
    toast.success(message, options);
  }
  return (message: string, undo?: Undo, options?: ExternalToast): void => {
    const action = undo && { label: t('undo'), onClick: () => void run(undo).catch(showError) };
    toast.success(message, { action, duration: 8000, ...options });
  };
}

/** The Hermes whose memory rules the server applies, for judging a draft by the same ones. */
export function useRelease(): Release {
  return useQuery(trpc.home.read.queryOptions()).data?.release;
}
