import { isAlias, isMap, isNode, isScalar, isSeq, parseDocument } from 'yaml';
import type { Pair, ParsedNode, YAMLMap, YAMLSeq } from 'yaml';

export type YamlValue = string | number | boolean | string[];
type Entry = Pair<ParsedNode, ParsedNode | null>;

const PLAIN = /^[A-Za-z_/][\w./-]*$/;
const KEYWORD = /^(y|n|yes|no|on|off|true|false|null|e[-+]?\d+)$/i;

/**
 * Texts in which the key at `path` may have the new value, or be gone for null, with the least change first.
 * They are spliced, not printed, so every other byte stays. The caller must parse each to see that it is right.
 */
export function spliceCandidates(text: string, path: readonly string[], value: YamlValue | null): string[] {
  return new Splicer(text, value).candidates(path);
}

class Splicer {
  /** The text with lone CRs as LFs, which keeps every offset. */
  private readonly source: string;
  private readonly newline: string;
  private readonly step: number;

  constructor(
    private readonly text: string,
    private readonly value: YamlValue | null,
  ) {
    this.source = text.replace(/\r(?!\n)/g, '\n');
    this.newline = /\r\n|\r|\n/.exec(text)?.[0] ?? '\n';
    this.step = /^\w.*:\r?\n( +)\w/m.exec(this.source)?.[1]?.length ?? 2;
  }

  candidates(path: readonly string[]): string[] {
    const root = parseDocument(this.source, { version: '1.1', uniqueKeys: false, keepSourceTokens: true }).contents;
    if (isMap(root)) return this.inMap(root, path);
    const lines = this.blockLines(path, 0);
    if (!root || isEmpty(root)) return [this.insertLines(this.text.length, lines)];
    return [this.replace(root.range[0], root.range[1], lines.join(this.newline))];
  }

  private inMap(map: YAMLMap.Parsed, path: readonly string[]): string[] {
    const [key, ...rest] = path;
    // Of duplicate keys, the last is the one in force.
    const entry = map.items.findLast((item) => isScalar(item.key) && String(item.key.value) === key);
    if (!entry) return this.value === null ? [] : this.addEntry(map, path);
    const node = entry.value;
    if (rest.length > 0 && isMap(node)) return this.inMap(node, rest);
    if (this.value === null) return rest.length === 0 ? [this.removeEntry(map, entry)] : [];
    if (rest.length === 0) {
      const itemwise = isSeq(node) && Array.isArray(this.value) ? this.editList(node, this.value) : [];
      return [...itemwise, this.setValue(entry, formatValue(this.value))];
    }
    // Merging the alias in leaves the section that it points to as it is.
    if (isAlias(node)) return [this.setValue(entry, `{<<: *${node.source}, ${this.flowEntry(rest)}}`)];
    const inline = this.setValue(entry, `{${this.flowEntry(rest)}}`);
    if (map.flow || (node && !isEmpty(node))) return [inline];
    const lines = this.blockLines(rest, this.columnOf(entry.key.range[0]) + this.step);
    return [this.insertLines(this.lineAfter(endOfEntry(entry)), lines), inline];
  }

  private addEntry(map: YAMLMap.Parsed, path: readonly string[]): string[] {
    const [first, last] = [map.items[0], map.items.at(-1)];
    if (!first || !last) return [this.replace(map.range[0] + 1, map.range[0] + 1, this.flowEntry(path))];
    const [start, end] = [first.key.range[0], endOfEntry(last)];
    if (map.flow) {
      const entry = this.flowEntry(path);
      return [this.replace(end, end, `, ${entry}`), this.replace(start, start, `${entry}, `)];
    }
    const lines = this.blockLines(path, this.indentOf(start));
    return [this.insertLines(this.lineAfter(end), lines), this.insertLines(this.lineStart(start), lines)];
  }

  private removeEntry(map: YAMLMap.Parsed, entry: Entry): string {
    const [start, end] = [entry.key.range[0], endOfEntry(entry)];
    if (!map.flow) return this.replace(this.lineStart(start), this.lineAfter(end), '');
    const previous = map.items[map.items.indexOf(entry) - 1];
    if (previous) return this.replace(endOfEntry(previous), end, '');
    return this.replace(start, map.items[1]?.key.range[0] ?? map.range[1] - 1, '');
  }

  private setValue(entry: Entry, formatted: string): string {
    const node = entry.value;
    const tokens = entry.srcToken?.sep ?? [];
    const colon = tokens.find((token) => token.type === 'map-value-ind');
    if (!colon) return this.replace(entry.key.range[1], entry.key.range[1], `: ${formatted}`);
    const afterColon = colon.offset + 1;
    if (!node || isEmpty(node)) return this.replace(afterColon, afterColon, ` ${formatted}`);
    const end = this.source.slice(0, endOf(node)).trimEnd().length;
    if ((isSeq(node) || isMap(node)) && !node.flow) {
      const comment = this.source.slice(afterColon, this.lineAfter(afterColon)).trimEnd();
      const lineEnd = this.source.slice(0, this.lineAfter(end)).replace(/\r?\n$/, '').length;
      return this.replace(afterColon, lineEnd, ` ${formatted}${comment.includes('#') ? comment : ''}`);
    }
    // A tag such as !!str described the old value.
    const tag = tokens.find((token) => token.type === 'tag' && token.offset > colon.offset);
    return this.replace(tag?.offset ?? node.range[0], end, formatted);
  }

  /** Drops and appends whole lines of a block list, so that the other items keep their comments. */
  private editList(list: YAMLSeq.Parsed, wanted: readonly string[]): string[] {
    const last = list.items.at(-1);
    if (list.flow || !last || wanted.length === 0) return [];
    const present = list.items.map((item) => (isScalar(item) ? String(item.value) : ''));
    const indent = ' '.repeat(this.columnOf(list.range[0]));
    const added = wanted.filter((item) => !present.includes(item)).map((item) => `${indent}- ${formatValue(item)}`);
    let text = added.length > 0 ? this.insertLines(this.lineAfter(endOf(last)), added) : this.text;
    for (const [index, item] of [...list.items.entries()].reverse()) {
      if (wanted.includes(present[index] ?? '')) continue;
      text = text.slice(0, this.lineStart(item.range[0])) + text.slice(this.lineAfter(endOf(item)));
    }
    return [text];
  }

  private blockLines(path: readonly string[], column: number): string[] {
    return path.map((key, depth) => {
      const value = depth === path.length - 1 ? ` ${formatValue(this.value)}` : '';
      return `${' '.repeat(column + depth * this.step)}${formatValue(key)}:${value}`;
    });
  }

  private flowEntry([key = '', ...rest]: readonly string[]): string {
    return `${formatValue(key)}: ${rest.length > 0 ? `{${this.flowEntry(rest)}}` : formatValue(this.value)}`;
  }

  private insertLines(at: number, lines: readonly string[]): string {
    const lead = at > 0 && this.source[at - 1] !== '\n' ? this.newline : '';
    return this.replace(at, at, lead + lines.map((line) => line + this.newline).join(''));
  }

  private replace(start: number, end: number, text: string): string {
    return this.text.slice(0, start) + text + this.text.slice(end);
  }

  private lineStart(offset: number): number {
    return offset === 0 ? 0 : this.source.lastIndexOf('\n', offset - 1) + 1;
  }

  /** The start of the line after the one that holds the character before `end`. */
  private lineAfter(end: number): number {
    return this.source.indexOf('\n', end - 1) + 1 || this.source.length;
  }

  private columnOf(offset: number): number {
    return offset - this.lineStart(offset);
  }

  private indentOf(offset: number): number {
    return this.source.slice(this.lineStart(offset)).search(/[^ ]|$/);
  }
}

function isEmpty(node: ParsedNode): boolean {
  return isScalar(node) && node.range[0] === node.range[1];
}

/** A block collection's own range takes in the comments after it, which belong to what follows. */
function endOf(node: ParsedNode): number {
  const last = (isMap(node) || isSeq(node)) && !node.flow ? node.items.at(-1) : undefined;
  if (!last) return node.range[1];
  return isNode(last) ? endOf(last) : endOfEntry(last);
}

function endOfEntry({ key, value, srcToken }: Entry): number {
  if (value && !isEmpty(value)) return endOf(value);
  const colon = srcToken?.sep?.find((token) => token.type === 'map-value-ind');
  return colon ? colon.offset + 1 : key.range[1];
}

function formatValue(value: YamlValue | null): string {
  if (Array.isArray(value)) return `[${value.map(formatValue).join(', ')}]`;
  if (typeof value !== 'string') return String(value);
  if (PLAIN.test(value) && !KEYWORD.test(value)) return value;
  // JSON leaves these bare, and YAML 1.1 takes them for line breaks or refuses them.
  return JSON.stringify(value).replace(
    /[\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff]/g,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
}
