import { stripVTControlCharacters } from 'node:util';
import { eastAsianWidth } from 'get-east-asian-width';
import type { EntryChange } from '@/server/rules/memory/changes';
import { longUsage, usageLevel } from '@/server/rules/memory/usage';
import { groupDigits } from '@/server/rules/text';
import { hermesOrigin } from '@/server/rules/write-origin';

const STYLES = { bold: 1, dim: 2, red: 31, green: 32, yellow: 33, cyan: 36 };
const METER_CELLS = 30;

export function paint(style: keyof typeof STYLES, text: string, stream: { isTTY?: boolean } = process.stdout): string {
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

export function meter(used: number, limit: number): string {
  const filled = Math.min(METER_CELLS, Math.round((used / Math.max(limit, 1)) * METER_CELLS));
  const colour = ({ ok: 'cyan', high: 'yellow', over: 'red' } as const)[usageLevel(used, limit)];
  return `${paint(colour, '█'.repeat(filled))}${paint('dim', '░'.repeat(METER_CELLS - filled))} ${longUsage(used, limit)}`;
}

export function changeLines(changes: readonly EntryChange[]): string[] {
  const marked = (mark: string, text: string) => `${mark} ${printable(text).replaceAll('\n', '\n  ')}`;
  return changes.flatMap(({ before, after }) => [
    ...(before === undefined ? [] : [paint('red', marked('-', before))]),
    ...(after === undefined ? [] : [paint('green', marked('+', after))]),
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
