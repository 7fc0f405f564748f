import { isAlias, isMap, isScalar, isSeq, parseDocument, type ParsedNode, type Scalar, type YAMLMap } from 'yaml';
import { isRecord, normalizeNewlines } from '@/server/rules/text';
import { formatValue, readScalar, typeOfPlain } from './yaml-scalars';

// The one reader of YAML. The library finds the structure, and every value is then built by PyYAML's rules.

/** Keys, and positions in lists. */
export type YamlPath = readonly (string | number)[];

export interface DuplicateKey {
  key: string;
  firstLine: number;
  line: number;
}

const STANDARD_TAG = 'tag:yaml.org,2002:';
const COLLECTION_TAG = /^(!|tag:yaml\.org,2002:(map|seq|set|omap|pairs))$/;
const UNPRINTABLE = /[^\t\n\x20-\x7e\x85\xa0-\ufffd]/;
/** Aliases can make a value contain itself, or multiply it without end. */
const MAX_DEPTH = 200;
const MAX_VALUES = 200_000;

/** Says what is wrong and where, with no excerpt, since that line may hold a key. */
export class YamlError extends Error {
  constructor(
    message: string,
    readonly line: number,
  ) {
    super(message);
  }
}

/** What PyYAML's safe_load gives, with mapping keys as text. `readScalar` explains `exact`. */
export function readYaml(text: string, { exact = false } = {}): unknown {
  const source = cleaned(text);
  const { contents, errors } = parseTree(source);
  const fail = (cause: string, offset: number): never => {
    throw new YamlError(cause, lineAt(source, offset));
  };
  if (errors[0]) fail(errors[0].code.toLowerCase().replaceAll('_', ' '), errors[0].pos[0]);
  if (UNPRINTABLE.test(source)) fail('a control character', source.search(UNPRINTABLE));

  const anchors = new Map<string, ParsedNode>();
  let values = 0;

  function build(node: ParsedNode | null, depth: number, isKey = false): unknown {
    if (!node) return null;
    const [start] = node.range;
    if (isAlias(node)) {
      if (depth >= MAX_DEPTH || values >= MAX_VALUES) fail('its aliases contain themselves, or expand too far', start);
      const target = anchors.get(node.source);
      return target ? build(target, depth + 1, isKey) : fail('an alias cannot be resolved', start);
    }
    values++;
    if (node.anchor && (anchors.get(node.anchor) ?? node) !== node) fail('an anchor is set twice', start);
    if (node.anchor) anchors.set(node.anchor, node);
    if (isScalar(node)) {
      const content = node.type === 'QUOTE_SINGLE' ? unquote(source.slice(start, node.range[1])) : node.source;
      const value = isKey ? keyOf(node) : readScalar(typeOf(node), content, exact);
      return value === undefined ? fail('a value that needs quotes, or an unknown tag', start) : value;
    }
    if (isKey) fail('a key is a list or a mapping', start);
    if (node.tag && !COLLECTION_TAG.test(node.tag)) fail('an unknown tag', start);
    return isSeq(node) ? node.items.map((item) => build(item, depth + 1)) : buildMapping(node, depth + 1);
  }

  function buildMapping({ items }: YAMLMap.Parsed, depth: number): unknown {
    const [merged, own]: [[string, unknown][], [string, unknown][]] = [[], []];
    for (const { key, value } of items) {
      if (!isScalar(key) || typeOf(key) !== 'merge') {
        own.push([String(build(key, depth, true)), build(value, depth)]);
        continue;
      }
      // In a list of merged mappings the first wins, and the mapping's own keys win over them all.
      for (const mapping of [build(value, depth)].flat().reverse()) {
        if (!isMapping(mapping)) return fail('only a mapping can be merged', key.range[0]);
        merged.push(...Object.entries(mapping));
      }
    }
    return Object.fromEntries([...merged, ...own]);
  }

  return build(contents, 0);
}

/** The structure alone, with offsets into `source`. Its scalars are all text, so take no value from it. */
export function parseTree(source: string) {
  // To PyYAML these three end a line, so they are no text at a line's start. Blanks keep the offsets.
  const blanked = source.replace(/(?<=\n)[\x85\u2028\u2029]+/g, (breaks) => ' '.repeat(breaks.length));
  return parseDocument(blanked, {
    version: '1.1',
    schema: 'failsafe',
    uniqueKeys: false,
    keepSourceTokens: true,
    prettyErrors: false,
    logLevel: 'error',
  });
}

/** The name under which `readYaml` files a key: `on`, `yes` and `true` are one key. */
export function keyOf(node: ParsedNode | null): string | undefined {
  if (!isScalar(node)) return undefined;
  const type = typeOf(node);
  const value = type === 'value' ? node.source : readScalar(type, node.source, true);
  return value === undefined || typeof value === 'string' ? value : formatValue(value);
}

/** Older versions of Hermes take a repeated key's last value. Newer ones refuse the file. */
export function findDuplicateKeys(text: string): DuplicateKey[] {
  const source = cleaned(text);
  function within(node: ParsedNode | null, path: YamlPath): DuplicateKey[] {
    if (isSeq(node)) return node.items.flatMap((item, index) => within(item, [...path, index]));
    if (!isMap(node)) return [];
    const starts = new Map<string, number>();
    return node.items.flatMap(({ key, value }) => {
      const name = keyOf(key) ?? source.slice(key.range[0], key.range[1]);
      const [first, inside] = [starts.get(name), within(value, [...path, name])];
      if (first === undefined) starts.set(name, key.range[0]);
      if (first === undefined) return inside;
      const lines = { firstLine: lineAt(source, first), line: lineAt(source, key.range[0]) };
      return [{ key: [...path, name].join('.'), ...lines }, ...inside];
    });
  }
  return within(parseTree(source).contents, []);
}

/** Where a top-level key is. `indent` is that of its entries, and is absent if no line can be put under it. */
export function findSection(text: string, name: string): { line: number; indent?: number } | undefined {
  const source = cleaned(text);
  const root = parseTree(source).contents;
  const entry = isMap(root) ? root.items.findLast(({ key }) => keyOf(key) === name) : undefined;
  if (!entry) return undefined;
  const { key, value } = entry;
  const columnOf = ({ range: [start] }: ParsedNode) => start - source.lastIndexOf('\n', start) - 1;
  const line = lineAt(source, key.range[0]);
  if (isMap(value) && !value.flow) return { line, indent: columnOf(value) };
  return isScalar(value) && value.range[0] === value.range[1] ? { line, indent: columnOf(key) + 2 } : { line };
}

export function isMapping(value: unknown): value is Record<string, unknown> {
  return isRecord(value) && !(value instanceof Date);
}

export function valueIn(data: unknown, path: YamlPath): unknown {
  return path.reduce((node, part) => {
    if (typeof part === 'number') return Array.isArray(node) ? (node[part] as unknown) : undefined;
    return isRecord(node) && Object.hasOwn(node, part) ? node[part] : undefined;
  }, data);
}

function typeOf({ tag, type, source }: Scalar.Parsed): string {
  if (tag && tag !== '!') return tag.replace(STANDARD_TAG, '');
  return tag || type === 'PLAIN' ? typeOfPlain(source) : 'str';
}

/** Hermes writes a text that holds Unicode's own line breaks in single quotes, and indents after each. */
function unquote(quoted: string): string {
  const text = quoted.slice(1, -1).replaceAll("''", "'").replaceAll('\x85', '\n');
  return text.replace(/[ \t\n\u2028\u2029]+/g, (gap) => {
    const breaks = gap.replace(/[ \t]/g, '');
    return breaks === '\n' ? ' ' : breaks.replace(/^\n/, '') || gap;
  });
}

function cleaned(text: string): string {
  return normalizeNewlines(text.replace(/^\ufeff/, ''));
}

function lineAt(source: string, offset: number): number {
  return source.slice(0, offset).split('\n').length;
}
