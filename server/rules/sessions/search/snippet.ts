import type { Range } from './fold';
import { splitAtMarks } from './highlight';

const SNIPPET_CHARS = 180;
/** Short, so that the first mark is on the first line of a narrow list, in Chinese too. */
const LEAD_CHARS = 24;

/** One line around the stretch of a text that holds the most different marks. */
export function makeSnippet(text: string, marks: readonly Range[]): { snippet: string; marks: Range[] } {
  const focus = bestStart(text, marks);
  const start = focus <= LEAD_CHARS * 1.5 ? 0 : cutPoint(text, focus - LEAD_CHARS);
  const end = start + SNIPPET_CHARS >= text.length ? text.length : cutPoint(text, start + SNIPPET_CHARS);
  const inside = marks
    .filter((mark) => mark.end > start && mark.start < end)
    .map((mark) => ({ start: Math.max(mark.start - start, 0), end: Math.min(mark.end, end) - start }));

  let snippet = start > 0 ? '…' : '';
  const placed: Range[] = [];
  for (const part of splitAtMarks(text.slice(start, end), inside)) {
    const line = part.text.replace(/\s+/g, ' ');
    const shown = snippet === '' || snippet === '…' ? line.trimStart() : line;
    if (part.marked) placed.push({ start: snippet.length, end: snippet.length + shown.length });
    snippet += shown;
  }
  return { snippet: end < text.length ? `${snippet}…` : snippet, marks: placed };
}

function bestStart(text: string, marks: readonly Range[]): number {
  let best = { start: 0, weight: 0 };
  marks.forEach(({ start }, index) => {
    const near = marks.slice(index, index + 20).filter((mark) => mark.start < start + SNIPPET_CHARS - LEAD_CHARS * 2);
    const weight = [...new Set(near.map((mark) => text.slice(mark.start, mark.end).toLowerCase()))].join('').length;
    if (weight > best.weight) best = { start, weight };
  });
  return best.start;
}

/** Moves on to a space if one is near, and never parts a surrogate pair. */
function cutPoint(text: string, offset: number): number {
  const space = text.slice(offset, offset + 12).search(/\s/);
  if (space !== -1) return offset + space;
  return /[\udc00-\udfff]/.test(text.charAt(offset)) ? offset + 1 : offset;
}
