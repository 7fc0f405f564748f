import { labelOf } from '@/server/rules/skills/names';
import type { FileDiff } from '@/server/services/skills/schemas';
import { paint, printable } from './format';

export function fileDiffLines(files: readonly FileDiff[]): string[] {
  const coloured = (line: string) =>
    line.startsWith(' ') ? line : paint(line.startsWith('+') ? 'green' : 'red', line);
  return files.flatMap((diff) => [
    paint('bold', `${printable(labelOf(diff))} (${diff.change}${diff.isText ? '' : ', not shown'})`),
    ...diff.hunks.flatMap(({ oldStart, lines }) => [
      paint('cyan', `@@ line ${oldStart}`),
      ...lines.map(printable).map(coloured),
    ]),
  ]);
}
