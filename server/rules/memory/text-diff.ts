import { diffArrays } from 'diff';
import { CJK_RANGES } from '../text';

export interface TextPart {
  kind: 'same' | 'added' | 'removed';
  text: string;
}

const TOKEN = new RegExp(`(?:(?![${CJK_RANGES}])[\\p{L}\\p{N}\\p{M}_])+|\\s+|[^]`, 'gu');
const MAX_EDITS = 1000;

/** A word-level diff, which is character-level for Chinese, Japanese and Korean. */
export function diffText(before: string, after: string): TextPart[] {
  const parts = diffArrays(before.match(TOKEN) ?? [], after.match(TOKEN) ?? [], { maxEditLength: MAX_EDITS });
  if (!parts) {
    return [
      { kind: 'removed', text: before },
      { kind: 'added', text: after },
    ];
  }
  return parts.map(({ added, removed, value }) => ({
    kind: added ? 'added' : removed ? 'removed' : 'same',
    text: value.join(''),
  }));
}
