import { stripVTControlCharacters } from 'node:util';
import { eastAsianWidth } from 'get-east-asian-width';
import type { Problem } from '@/server/rules/errors';
import type { JudgeName } from '@/server/rules/meaning/judge';
import type { EntryChange } from '@/server/rules/memory/changes';
import { longUsage, usageLevel } from '@/server/rules/memory/usage';
import { labelOf } from '@/server/rules/skills/names';
import { STORES, type Target } from '@/server/rules/targets';
import { groupDigits } from '@/server/rules/text';
import { hermesOrigin } from '@/server/rules/write-origin';
import type { FileDiff } from '@/server/services/skills/schemas';

export type Style = keyof typeof STYLES;

const STYLES = { bold: 1, dim: 2, red: 31, green: 32, yellow: 33, cyan: 36 };
const METER_CELLS = 30;

/** What is not text is left out, so that a line can be written as `condition && text`. */
type Line = string | false | null | undefined;
type Part = Line | readonly Line[];

/** Progress and warnings go to standard error, so that standard output stays data. */
export function note(message: string, style?: Style): void {
  process.stderr.write(`${style ? paint(style, message, process.stderr) : message}\n`);
}

export function lines(...parts: Part[]): string {
  return parts
    .flat()
    .filter((line) => typeof line === 'string')
    .join('\n');
}

/** Without the empty ones. */
export function paragraphs(...parts: Part[]): string {
  return parts.flat().filter(Boolean).join('\n\n');
}

export function paint(style: Style, text: string, stream: { isTTY?: boolean } = process.stdout): string {
  return stream.isTTY && !process.env.NO_COLOR ? `\x1b[${STYLES[style]}m${text}\x1b[0m` : text;
}

/** Stored text must not drive the terminal, so control characters are shown as their symbols. */
export function printable(text: string): string {
  return text.replace(/(?![\n\t])\p{Cc}/gu, (control) =>
    control < ' ' ? String.fromCharCode(0x2400 + control.charCodeAt(0)) : '\ufffd',
  );
}

/** Stored text on one line, cut to a number of terminal columns. */
export function oneLine(text: string, columns: number): string {
  let line = '';
  let width = 0;
  for (const character of printable(text).replace(/\s+/g, ' ')) {
    width += widthOf(character);
    if (width > columns) return `${line}…`;
    line += character;
  }
  return line;
}

/** Aligns columns by their width on screen. Numbers go to the right, and only the last column may have newlines. */
export function table(header: readonly string[], rows: readonly (readonly (string | number)[])[]): string {
  const all = header.length > 0 ? [header.map((title) => paint('dim', title)), ...rows] : rows;
  const isNumeric = (column: number) => typeof rows[0]?.[column] === 'number';
  const isRagged = (column: number) => column === (all[0]?.length ?? 0) - 1 && !isNumeric(column);
  const widths = (all[0] ?? []).map((_, column) =>
    isRagged(column) ? 0 : all.reduce((most, row) => Math.max(most, widthOf(String(row[column]))), 0),
  );
  const indent = ' '.repeat(widths.slice(0, -1).reduce((sum, width) => sum + width + 2, 0));
  const align = (cell: string | number, column: number) => {
    if (isRagged(column)) return String(cell).replaceAll('\n', `\n${indent}`);
    const padding = ' '.repeat((widths[column] ?? 0) - widthOf(String(cell)));
    return isNumeric(column) ? `${padding}${cell}` : `${cell}${padding}`;
  };
  return all.map((row) => row.map(align).join('  ').trimEnd()).join('\n');
}

/** A table of names and values, without those that have no value. */
export function facts(values: Record<string, Line>): string {
  const rows = Object.entries(values).flatMap(([name, value]) => (value ? [[name, printable(value)]] : []));
  return table([], rows);
}

export function meter(used: number, limit: number): string {
  const filled = Math.min(METER_CELLS, Math.round((used / Math.max(limit, 1)) * METER_CELLS));
  const colour = ({ ok: 'cyan', high: 'yellow', over: 'red' } as const)[usageLevel(used, limit)];
  return `${paint(colour, '█'.repeat(filled))}${paint('dim', '░'.repeat(METER_CELLS - filled))} ${longUsage(used, limit)}`;
}

export function storeMeter(target: Target, used: number, limit: number): string {
  return `${STORES[target].fileName}  ${meter(used, limit)}`;
}

export function problemLine(problem: { message: string } | null | undefined, style: Style = 'red'): Line {
  return problem && paint(style, printable(problem.message));
}

export function changeLines(changes: readonly EntryChange[]): string[] {
  const marked = (mark: string, text: string) => `${mark} ${printable(text).replaceAll('\n', '\n  ')}`;
  return changes.flatMap(({ before, after }) => [
    ...(before === undefined ? [] : [paint('red', marked('-', before))]),
    ...(after === undefined ? [] : [paint('green', marked('+', after))]),
  ]);
}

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

/** Local time, to the minute. */
export function formatTime(time: string | number | Date): string {
  return new Date(time).toLocaleString('sv-SE').slice(0, 16);
}

export function plural(count: number, one: string, many = `${one}s`): string {
  return `${groupDigits(count)} ${count === 1 ? one : many}`;
}

function widthOf(text: string): number {
  if (/^[ -~]*$/.test(text)) return text.length;
  let width = 0;
  for (const character of stripVTControlCharacters(text)) {
    if (!/[\p{M}\p{Cf}]/u.test(character)) width += eastAsianWidth(character.codePointAt(0) ?? 0);
  }
  return width;
}

export function proposerName(origin: string): string {
  const known = hermesOrigin(origin);
  const names = { foreground: 'Hermes in a chat', background_review: "Hermes's background review" };
  return known ? names[known] : origin.replace(/^agent:/, 'agent ');
}

const JUDGED_BY: Record<JudgeName, string> = {
  words: 'Judged by words alone, which miss a fact in other words. See "memdesk models".',
  local: 'Judged by the local models, which can be wrong.',
  endpoint: 'Judged by your own model, which can be wrong.',
};

export function judgeLine({ judge, judgeProblem }: { judge: JudgeName; judgeProblem?: Problem }): string {
  return judgeProblem
    ? paint('yellow', `Judged by words alone. ${printable(judgeProblem.message)}`)
    : paint('dim', JUDGED_BY[judge]);
}
