import type { QueryClient } from '@tanstack/react-query';

/** Reloads what the page shows, except queries marked `meta: { manual: true }` because they are slow or leave the machine. */
export function reloadQueries(queryClient: QueryClient): Promise<void> {
  return queryClient.invalidateQueries({ predicate: (query) => !query.meta?.manual });
}
