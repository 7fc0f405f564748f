import path from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { isMap, isNode, parseDocument } from 'yaml';
import { decodeLeniently } from '@/server/rules/encoding';
import { MAX_CONFIG_BYTES } from '@/server/rules/limits';
import { asRecord, isRecord } from '@/server/rules/text';
import { readBytes } from '@/server/system/read-file';
import { ensureDirectory, writeFileAtomic } from '@/server/system/write-file';
import { invalidConfig, readConfigText } from './config';

export interface JsonFile {
  file: string;
  data: Record<string, unknown>;
  exists: boolean;
}

/** A plugin's JSON settings, or undefined when there is no such file. */
export function readJsonFile(file: string, maxBytes = MAX_CONFIG_BYTES): Record<string, unknown> | undefined {
  const bytes = readBytes(file, maxBytes);
  return bytes && parseObject(decodeLeniently(bytes), file);
}

/** Changes one value in the text itself. Printing the file afresh would round the long ids that chat platforms use. */
export function writeJsonValue(file: string, keys: readonly string[], value: string): void {
  const stored = readConfigText(file);
  const expected = withValue(parseObject(stored, file), keys, value);
  const edited = /^\s*(\{\s*\})?\s*$/.test(stored)
    ? `${JSON.stringify(expected, null, 2)}\n`
    : splice(stored, keys, value);
  if (edited === undefined || !isDeepStrictEqual(parseObject(edited, file), expected)) {
    throw invalidConfig(file, `${keys.join('.')} cannot be set without changing something else`);
  }
  ensureDirectory(path.dirname(file));
  writeFileAtomic(file, edited);
}

function parseObject(text: string, file: string): Record<string, unknown> {
  let data: unknown;
  try {
    data = JSON.parse(text.trim() || '{}');
  } catch (error) {
    // The parser's own message quotes the text, which may hold a key, so only its position is used.
    const position = / at position (\d+)/.exec(String(error))?.[1];
    const line =
      position === undefined ? undefined : text.slice(0, text.search(/\S/) + Number(position)).split('\n').length;
    const cause = 'it is not valid JSON, which allows no comment or trailing comma';
    throw invalidConfig(file, cause, { kind: 'json', line });
  }
  if (!isRecord(data)) throw invalidConfig(file, 'it is not a JSON object', { kind: 'mapping' });
  return data;
}

function withValue(node: unknown, [key, ...rest]: readonly string[], value: string): unknown {
  if (key === undefined) return value;
  const object = asRecord(node);
  return { ...object, [key]: withValue(object[key], rest, value) };
}

/** JSON is YAML, and the YAML parser knows where each value lies. */
function splice(text: string, keys: readonly string[], value: string): string | undefined {
  // Blanks of the same length keep the offsets, and spare the parser what only JSON allows.
  let node: unknown = parseDocument(text.replace(/^\ufeff|[\t\r\n]/g, ' '), { uniqueKeys: false }).contents;
  let depth = 0;
  for (const key of keys) {
    if (!isMap(node) || !node.has(key)) break;
    node = node.get(key, true);
    depth++;
  }
  if (!isNode(node) || !node.range) return undefined;
  const [start, end] = node.range;
  const json = JSON.stringify(withValue(undefined, keys.slice(depth), value));
  if (depth === keys.length || !isMap(node) || node.items.length === 0) {
    return text.slice(0, start) + json + text.slice(end);
  }
  const indent = /^\s*/.exec(text.slice(start + 1))?.[0] ?? '';
  return `${text.slice(0, start + 1)}${indent}${json.slice(1, -1)},${text.slice(start + 1)}`;
}
