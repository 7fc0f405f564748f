import { createTranslator, useLocale, useTranslations } from 'next-intl';
import { useCallback, useState } from 'react';
import { toast } from 'sonner';
import type { Problem } from '@/server/rules/errors';
import { isRecord } from '@/server/rules/text';
import { CHINESE_ERRORS } from '../messages';

/** The server's account of a failure, from a failed call or as it stands in a result. */
export function problemOf(error: unknown): Problem | undefined {
  if (!isRecord(error)) return undefined;
  if (typeof error.code === 'string' && isRecord(error.details)) return error as unknown as Problem;
  if (isRecord(error.data)) return problemOf(error.data.problem);
  // The gate answers before tRPC does, in the shape of REST.
  return isRecord(error.meta) && isRecord(error.meta.responseJSON)
    ? problemOf(error.meta.responseJSON.error)
    : undefined;
}

/** Gives a function that puts a failed call or a `Problem` into the page's language. */
export function useErrorText(): (error: unknown) => string {
  const locale = useLocale();
  const t = useTranslations('common');
  return useCallback(
    (error) => {
      const problem = problemOf(error);
      if (!problem) return t('unreachable');
      return locale === 'zh' ? inChinese(problem) : problem.message;
    },
    [locale, t],
  );
}

/** For a mutation's `onError`. */
export function useErrorToast(): (error: unknown) => void {
  const errorText = useErrorText();
  return useCallback((error) => void toast.error(errorText(error), { duration: 12_000 }), [errorText]);
}

/** The English message stands in when a detail that the Chinese one needs is absent. */
function inChinese({ code, message, details }: Problem): string {
  const values: Record<string, string | number> = { message, fault: 'other' };
  for (const [name, value] of Object.entries(details)) {
    if (value !== undefined) values[name] = typeof value === 'number' ? value : [value].flat().join('、');
  }
  const translate = createTranslator({
    locale: 'zh',
    messages: CHINESE_ERRORS,
    onError: () => undefined,
    getMessageFallback: () => message,
  });
  return translate(code, values);
}

/** A query with no data forgets its error while it tries again, which would unmount whatever shows that error. */
export function useSteadyError(query: { data: unknown; error: unknown; errorUpdateCount?: number }): unknown {
  const [last, setLast] = useState(query.error);
  if (query.error && query.error !== last) setLast(query.error);
  const isRetrying = !query.error && query.data === undefined && Boolean(query.errorUpdateCount);
  return isRetrying ? last : query.error;
}
