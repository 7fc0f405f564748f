import { isAlias, isMap, isNode, isScalar, isSeq } from 'yaml';
import type { Pair, ParsedNode, YAMLMap, YAMLSeq } from 'yaml';
import { isMapping, keyOf, parseTree, type YamlPath } from './yaml';
import { formatValue } from './yaml-scalars';

export type YamlValue = string | number | boolean | readonly unknown[];
type Entry = Pair<ParsedNode, ParsedNode | null>;

/**
 * Texts in which the key at `path` may have the new value, or be gone for undefined, with the least change first.
 * They are spliced, not printed, so every other byte stays. The caller must parse each to see that it is right.
 */
export function spliceCandidates(text: string, path: YamlPath, value: unknown): string[] {
  return new Splicer(text, value).candidates(path);
}

class Splicer {
  /** The text with lone CRs as LFs, which keeps every offset. */
  private readonly source: string;
  private readonly newline: string;
  private readonly step: number;

  constructor(
    private readonly text: string,
    private readonly value: unknown,
  ) {
    this.source = text.replace(/\r(?!\n)/g, '\n');
    this.newline = /\r\n|\r|\n/.exec(text)?.[0] ?? '\n';
    this.step = /^\w.*:\r?\n( +)\w/m.exec(this.source)?.[1]?.length ?? 2;
  }

  candidates(path: YamlPath): string[] {
    const root = parseTree(this.source).contents;
    if (isMap(root)) return this.inMap(root, path);
    const lines = this.blockLines(path, 0);
    if (!root || isEmpty(root)) return [this.insertLines(this.text.length, lines)];
    return [this.replace(root.range[0], root.range[1], lines.join(this.newline))];
  }

  private inMap(map: YAMLMap.Parsed, path: YamlPath): string[] {
    const [key, ...rest] = path;
    // Of duplicate keys, the last is the one in force.
    const entry = map.items.findLast((item) => keyOf(item.key) === key);
    if (!entry) return this.value === undefined ? [] : this.addEntry(map, path);
    const node = entry.value;
    if (rest.length > 0 && isMap(node)) return this.inMap(node, rest);
    if (rest.length > 0 && isSeq(node)) return this.inList(node, rest);
    if (this.value === undefined) return rest.length === 0 ? [this.removeEntry(map, entry)] : [];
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

  private inList(list: YAMLSeq.Parsed, [index, ...rest]: YamlPath): string[] {
    const item = typeof index === 'number' ? list.items[index] : undefined;
    if (!item) return [];
    if (rest.length === 0) return [this.replace(item.range[0], item.range[1], formatValue(this.value))];
    if (isSeq(item)) return this.inList(item, rest);
    return isMap(item) ? this.inMap(item, rest) : [];
  }

  private addEntry(map: YAMLMap.Parsed, path: YamlPath): string[] {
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

  /** Drops and appends single items, so that the others keep their spelling and their comments. */
  private editList(list: YAMLSeq.Parsed, values: readonly unknown[]): string[] {
    const { items } = list;
    const last = items.at(-1);
    if (!last || values.length === 0) return [];
    const nameOf = (value: unknown) => (typeof value === 'string' ? value : formatValue(value));
    const [present, wanted] = [items.map(keyOf), new Set<string | undefined>(values.map(nameOf))];
    const added = values.filter((value) => !present.includes(nameOf(value))).map(formatValue);
    const lines = added.map((item) => `${' '.repeat(this.columnOf(list.range[0]))}- ${item}`);
    let text = this.text;
    if (added.length > 0) {
      const end = endOf(last);
      text = list.flow ? this.replace(end, end, `, ${added.join(', ')}`) : this.insertLines(this.lineAfter(end), lines);
    }
    for (const [index, item] of [...items.entries()].reverse()) {
      if (wanted.has(present[index])) continue;
      const [previous, next] = [items[index - 1], items[index + 1]];
      const inFlow = previous ? [endOf(previous), endOf(item)] : [item.range[0], next?.range[0] ?? endOf(item)];
      const [start, end] = list.flow ? inFlow : [this.lineStart(item.range[0]), this.lineAfter(endOf(item))];
      text = text.slice(0, start) + text.slice(end);
    }
    return [text];
  }

  private blockLines([key, ...rest]: YamlPath, column: number, value = this.value): string[] {
    const [head, inner] = [`${' '.repeat(column)}${formatValue(key)}:`, column + this.step];
    if (rest.length > 0) return [head, ...this.blockLines(rest, inner, value)];
    const entries = isMapping(value) ? Object.entries(value) : [];
    if (entries.length === 0) return [`${head} ${formatValue(value)}`];
    return [head, ...entries.flatMap(([name, item]) => this.blockLines([name], inner, item))];
  }

  private flowEntry([key, ...rest]: YamlPath): string {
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
