/** `now`, or just after the latest of these times if the clock has jumped back. For a record that is ordered by time. */
export function afterAll(now: Date, earlier: readonly number[]): Date {
  return new Date(earlier.reduce((latest, time) => Math.max(latest, Math.floor(time) + 1), now.getTime()));
}
