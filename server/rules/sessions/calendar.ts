/** Whether the text begins with a YYYY-MM-DD that exists. On its own, Date reads 31 February as a day in March. */
export function startsWithRealDay(text: string): boolean {
  const day = text.slice(0, 10);
  const midnight = new Date(`${day}T00:00Z`);
  return !Number.isNaN(midnight.getTime()) && midnight.toISOString().slice(0, 10) === day;
}
