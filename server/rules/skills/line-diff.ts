import { structuredPatch } from 'diff';

export interface Hunk {
  oldStart: number;
  newStart: number;
  /** Each begins with " ", "-" or "+". */
  lines: string[];
}

const CONTEXT_LINES = 3;
const MAX_EDITS = 1000;

/** The lines that differ, with some around them. Texts that have too little in common are shown whole. */
export function diffLines(before: string, after: string): Hunk[] {
  const options = { context: CONTEXT_LINES, maxEditLength: MAX_EDITS };
  const patch = before && after ? structuredPatch('', '', before, after, '', '', options) : undefined;
  if (patch) {
    return patch.hunks.map(({ oldStart, newStart, lines }) => ({
      oldStart,
      newStart,
      lines: lines.filter((line) => !line.startsWith('\\')),
    }));
  }
  const linesOf = (text: string) => (text === '' ? [] : text.replace(/\n$/, '').split('\n'));
  const marked = (mark: string, text: string) => linesOf(text).map((line) => mark + line);
  return before === after ? [] : [{ oldStart: 1, newStart: 1, lines: [...marked('-', before), ...marked('+', after)] }];
}
