import { useMutation, useQueryClient, type UseMutationOptions } from '@tanstack/react-query';
import { useErrorToast } from './problems';
import { reloadQueries } from './reload';

/**
 * `useMutation` for anything that changes data. It reloads what the page shows before it settles, and shows a
 * failure as a toast, unless `inlineError` says that the caller shows `error` itself.
 */
export function useAction<Data, Failure, Variables>(
  options: UseMutationOptions<Data, Failure, Variables, undefined>,
  { inlineError = false } = {},
) {
  const queryClient = useQueryClient();
  const showError = useErrorToast();
  return useMutation({
    ...options,
    async onSuccess(...parameters) {
      await reloadQueries(queryClient);
      await options.onSuccess?.(...parameters);
    },
    async onError(...parameters) {
      if (!inlineError) showError(parameters[0]);
      await reloadQueries(queryClient);
      await options.onError?.(...parameters);
    },
  });
}
