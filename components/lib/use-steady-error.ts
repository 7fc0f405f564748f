import { useState } from 'react';

/** A query with no data forgets its error while it tries again, which would unmount whatever shows that error. */
export function useSteadyError(query: { data: unknown; error: unknown; errorUpdateCount?: number }): unknown {
  const [last, setLast] = useState(query.error);
  if (query.error && query.error !== last) setLast(query.error);
  const isRetrying = !query.error && query.data === undefined && Boolean(query.errorUpdateCount);
  return isRetrying ? last : query.error;
}
