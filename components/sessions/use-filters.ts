import { useSearchParams } from 'next/navigation';
import { useEffect, useState } from 'react';
import { startsWithRealDay } from '@/server/rules/sessions/calendar';
import { SEARCH_ROLES } from '@/server/rules/sessions/passages';
import { MAX_QUERY_CHARS } from '@/server/rules/sessions/search/query';
import { useProfile } from '../lib/profile';
import { setUrlParams } from '../lib/url-state';

export const SORTS = ['relevance', 'newest', 'oldest'] as const;
const FILTER_KEYS = ['scope', 'source', 'role', 'from', 'to', 'subagents', 'archived'] as const;

const TYPING_PAUSE_MS = 120;

/** The search and its filters, as the URL has them. A value that makes no sense counts as absent. */
export function useFilters() {
  const parameters = useSearchParams();
  const profile = useProfile();
  const get = (key: string) => parameters.get(key) ?? '';
  const typed = get('q');
  const q = useSettled(typed.slice(0, MAX_QUERY_CHARS));
  const isSearch = q.trim() !== '';
  // Unless told otherwise, a search covers every profile, and browsing stays in the current one.
  const isEveryProfile = get('scope') === 'all' || (isSearch && get('scope') !== 'profile');
  return {
    typed,
    q,
    isSearch,
    isEveryProfile,
    role: SEARCH_ROLES.find((role) => role === get('role')),
    sort: SORTS.find((sort) => sort === get('sort')),
    archived: get('archived') === '1',
    asTyped: get('asTyped') === '1',
    from: get('from'),
    to: get('to'),
    activeCount: FILTER_KEYS.filter((key) => key !== 'scope' && get(key) !== '').length,
    shared: {
      profile: isEveryProfile ? undefined : profile,
      source: get('source') ? [get('source')] : undefined,
      after: localMidnight(get('from'), 0),
      before: localMidnight(get('to'), 1),
      subagents: get('subagents') === '1',
    },
  };
}

export type Filters = ReturnType<typeof useFilters>;

/** Another list starts at its first page. */
export function setFilters(values: Parameters<typeof setUrlParams>[0]): void {
  setUrlParams({ ...values, rows: undefined });
}

export function clearFilters(): void {
  setFilters(Object.fromEntries(FILTER_KEYS.map((key) => [key, undefined])));
}

export function useSettled(value: string): string {
  const [settled, setSettled] = useState(value);
  useEffect(() => {
    const timer = setTimeout(() => setSettled(value), TYPING_PAUSE_MS);
    return () => clearTimeout(timer);
  }, [value]);
  return settled;
}

function localMidnight(day: string, daysLater: number): string | undefined {
  const date = new Date(`${day}T00:00`);
  if (!/^[12]\d{3}-/.test(day) || !startsWithRealDay(day) || Number.isNaN(date.getTime())) return undefined;
  date.setDate(date.getDate() + daysLater);
  return date.toISOString();
}

/** The conversation that is open. `in` names its profile when a search led out of the current one. */
export function useSelection() {
  const parameters = useSearchParams();
  const current = useProfile();
  const sessionId = parameters.get('session');
  if (!sessionId) return undefined;
  const message = parameters.get('message') ?? '';
  return {
    profile: parameters.get('in') ?? current,
    sessionId,
    messageId: /^\d+$/.test(message) ? Number(message) : undefined,
  };
}

export type Selection = NonNullable<ReturnType<typeof useSelection>>;

export const NO_SELECTION = { session: undefined, message: undefined, in: undefined, find: undefined };

export function closeTranscript(): void {
  setUrlParams(NO_SELECTION, 'push');
}
