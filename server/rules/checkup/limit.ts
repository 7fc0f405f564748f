import { joinEntries } from '../memory/entries';
import { MERGE_ADVICE_RATIO } from '../memory/usage';

export const MAX_LIMIT = 1_000_000;
const STEP = 500;
const CHARS_PER_TOKEN = 4;

/** The next round limit that leaves a store under 80%. */
export function suggestLimit(used: number, limit: number): number {
  return (Math.floor(Math.max(used / MERGE_ADVICE_RATIO, limit) / STEP) + 1) * STEP;
}

/** What a higher limit adds to every prompt once it is filled with text like these entries. */
export function priceLimit(entries: readonly string[], limit: number, raised: number) {
  const text = joinEntries(entries) || ' ';
  // A rough guide: a character of Chinese, Japanese or Korean is a token by itself.
  const wide = text.match(/[\u2e80-\ud7ff]/g)?.length ?? 0;
  const tokensPerChar = (wide + (text.length - wide) / CHARS_PER_TOKEN) / text.length;
  return { limit: raised, addedChars: raised - limit, addedTokens: Math.round((raised - limit) * tokensPerChar) };
}
