import { groupDigits } from '../text';

export const MERGE_ADVICE_RATIO = 0.8;

export type UsageLevel = 'ok' | 'high' | 'over';

/** Divides first, in floating point, because Hermes does: 638 of 2,200 is 28%, not 29%. */
export function percentUsed(used: number, limit: number): number {
  return limit > 0 ? Math.min(100, Math.trunc((used / limit) * 100)) : 0;
}

export function shortUsage(used: number, limit: number): string {
  return `${groupDigits(used)}/${groupDigits(limit)}`;
}

export function longUsage(used: number, limit: number): string {
  return `${percentUsed(used, limit)}% — ${shortUsage(used, limit)} chars`;
}

export function usageLevel(used: number, limit: number): UsageLevel {
  if (used > limit) return 'over';
  return used > limit * MERGE_ADVICE_RATIO ? 'high' : 'ok';
}
