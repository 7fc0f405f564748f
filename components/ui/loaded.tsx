import { useTranslations } from 'next-intl';
import type { ReactNode } from 'react';
import { useSteadyError } from '../lib/use-steady-error';
import { Button } from './button';
import { ErrorNotice } from './notice';

interface QueryState<Data> {
  data: Data | undefined;
  error: unknown;
  refetch: () => unknown;
}

/** A query's loading and error states. If a reload fails, what was loaded stays under the error. */
export function Loaded<Data>({ query, children }: { query: QueryState<Data>; children: (data: Data) => ReactNode }) {
  const t = useTranslations('common');
  const error = useSteadyError(query);
  const retry = (
    <Button size="sm" onClick={() => void query.refetch()}>
      {t('retry')}
    </Button>
  );
  return (
    <>
      <ErrorNotice error={error} action={retry} />
      {query.data !== undefined ? children(query.data) : !error && <Skeleton />}
    </>
  );
}

export function Skeleton({ rows = 3 }: { rows?: number }) {
  const t = useTranslations('common');
  return (
    <div role="status" aria-label={t('loading')} className="flex animate-pulse flex-col gap-2">
      {Array.from({ length: rows }, (_, row) => (
        <div key={row} className="h-14 rounded-lg bg-sunken" />
      ))}
    </div>
  );
}
