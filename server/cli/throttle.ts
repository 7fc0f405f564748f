const PROGRESS_MS = 1000;

/** Shows progress once a second, and so says nothing about work that is over in a moment. */
export function throttled<Values extends unknown[]>(show: (...values: Values) => void): (...values: Values) => void {
  let shownAt = performance.now();
  return (...values) => {
    if (performance.now() - shownAt < PROGRESS_MS) return;
    shownAt = performance.now();
    show(...values);
  };
}
