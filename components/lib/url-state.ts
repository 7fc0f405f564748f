import { useSearchParams } from 'next/navigation';

type Params = Record<string, string | number | undefined>;

/** The path that the user is leaving. Next abandons a move that is under way if the address changes meanwhile. */
let leaving: string | undefined;

export function noteMoveTo(href: string): void {
  const { pathname } = window.location;
  leaving = new URL(href, window.location.href).pathname === pathname ? undefined : pathname;
  window.addEventListener('popstate', () => (leaving = undefined), { once: true });
}

/** Changes the query string with no request to the server. An empty or undefined value drops its key. */
export function setUrlParams(params: Params, history: 'replace' | 'push' = 'replace'): void {
  if (history === 'replace' && leaving === window.location.pathname) return;
  leaving = undefined;
  const url = withParams(window.location.pathname + window.location.search, params);
  window.history[`${history}State`](null, '', url);
}

export function withParams(href: string, params: Params): string {
  const url = new URL(href, 'http://memdesk');
  for (const [key, value] of Object.entries(params)) {
    if (value === undefined || value === '') url.searchParams.delete(key);
    else url.searchParams.set(key, String(value));
  }
  return url.pathname + url.search + url.hash;
}

/** One value of the query string, or "". It updates a moment after it is set: for a text box, use `SearchInput`. */
export function useUrlParam(key: string): [string, (value: string | undefined) => void] {
  return [useSearchParams().get(key) ?? '', (value) => setUrlParams({ [key]: value })];
}

/** One of a fixed set. The first is the default, and is left out of the URL. */
export function useUrlChoice<Choice extends string>(
  key: string,
  choices: readonly [Choice, ...Choice[]],
): [Choice, (choice: Choice) => void] {
  const [value] = useUrlParam(key);
  const choose = (choice: Choice) => setUrlParams({ [key]: choice === choices[0] ? undefined : choice }, 'push');
  return [choices.find((choice) => choice === value) ?? choices[0], choose];
}
