import { countChars, groupDigits } from '../text';

export interface SpillSettings {
  enabled: boolean;
  maxChars: number;
  previewHead: number;
  previewTail: number;
  /** `memory.prefetch_spill_enabled`: recall spills at `maxChars`, as a hook's output does. */
  prefetchSpill: boolean;
}

export const SPILL_KEYS = {
  enabled: 'hooks.output_spill.enabled',
  maxChars: 'hooks.output_spill.max_chars',
  previewHead: 'hooks.output_spill.preview_head',
  previewTail: 'hooks.output_spill.preview_tail',
  directory: 'hooks.output_spill.directory',
  prefetchSpill: 'memory.prefetch_spill_enabled',
} as const;

const DEFAULTS = { maxChars: 10_000, preview: 500 };
const CEILING_FACTOR = 10;
const LOWEST_CEILING = 100_000;

/** A value that Hermes cannot use falls back to its default. */
export function parseSpillSettings(get: (key: string) => unknown): SpillSettings {
  return {
    enabled: Boolean(get(SPILL_KEYS.enabled) ?? true),
    maxChars: integerFrom(1, get(SPILL_KEYS.maxChars)) ?? DEFAULTS.maxChars,
    previewHead: integerFrom(0, get(SPILL_KEYS.previewHead)) ?? DEFAULTS.preview,
    previewTail: integerFrom(0, get(SPILL_KEYS.previewTail)) ?? DEFAULTS.preview,
    prefetchSpill: get(SPILL_KEYS.prefetchSpill) === true,
  };
}

/** The longest recall that reaches the model whole, or null when there is no limit. */
export function recallThreshold({ enabled, maxChars, prefetchSpill }: SpillSettings): number | null {
  if (!enabled) return null;
  return prefetchSpill ? maxChars : Math.max(maxChars * CEILING_FACTOR, LOWEST_CEILING);
}

export function wouldSpill(text: string, settings: SpillSettings): boolean {
  return countChars(text) > (recallThreshold(settings) ?? Infinity);
}

/** What the model keeps and loses of a spilled text. When head and tail overlap, the middle is empty. */
export function splitSpill(text: string, { previewHead, previewTail }: SpillSettings) {
  const characters = Array.from(text);
  const hasTail = previewTail > 0 && characters.length > previewHead;
  const tailStart = hasTail ? Math.max(0, characters.length - previewTail) : characters.length;
  return {
    head: characters.slice(0, previewHead).join(''),
    middle: characters.slice(previewHead, tailStart).join(''),
    tail: characters.slice(tailStart).join(''),
  };
}

/** What stands in for a spilled text, word for word as in Hermes. `path` is null when the file could not be written. */
export function spillNotice(text: string, settings: SpillSettings, source: string, path: string | null): string {
  const { head, tail } = splitSpill(text, settings);
  const where = path === null ? 'unavailable — spill write failed' : `saved to ${path}`;
  return [
    `[${source} output truncated — ${groupDigits(countChars(text))} chars; full content ${where}]`,
    ...(head ? ['--- head ---', head] : []),
    ...(tail ? ['--- tail ---', tail] : []),
  ].join('\n');
}

export function recallSource(provider: string): string {
  return `${provider} memory prefetch`;
}

export function spillFolderName(sessionId?: string): string {
  return (sessionId || 'no-session').replace(/[/\\]/g, '_').replaceAll('..', '_');
}

/** Python's `int()`, and then a lower bound. */
function integerFrom(lowest: number, value: unknown): number | undefined {
  const isNumeral = typeof value === 'string' && /^[+-]?\d+(_\d+)*$/.test(value.trim());
  if (!isNumeral && typeof value !== 'number' && typeof value !== 'boolean') return undefined;
  const integer = Math.trunc(Number(isNumeral ? value.replaceAll('_', '') : value));
  return Number.isSafeInteger(integer) && integer >= lowest ? integer : undefined;
}
