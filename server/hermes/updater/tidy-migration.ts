import { isDeepStrictEqual } from 'node:util';
import { isMap, parseDocument } from 'yaml';
import { flattenOptions, sameValue, valueAtPath, VERSION_KEY } from '@/server/rules/config-options';
import { isRecord, normalizeNewlines } from '@/server/rules/text';
import { parseConfigText } from '../config';
import type { Defaults } from './defaults';

/** A migration step may write a few defaults on purpose. This many is a dump of them all. */
const DUMP_SIZE = 20;

export interface Tidied {
  /** The user's own file with the migration's changes. Absent when that is not needed, or cannot be made exactly. */
  text?: string;
  lostComments: boolean;
  dumpedDefaults: number;
}

/** Older releases rewrite config.yaml without its comments, and some write every default into it. */
export function tidyMigration(before: string, after: string, defaults: Defaults | undefined): Tidied {
  const [old, migrated] = [parseConfigText(before, ''), parseConfigText(after, '')];
  const lostComments = commentsOf(before).some((line) => !after.includes(line));
  const copies = [...flattenOptions(migrated).values()].filter(
    ({ path, value }) =>
      path[0] !== VERSION_KEY && valueAtPath(old, path) === undefined && sameValue(value, valueAtPath(defaults, path)),
  );
  const dumped = copies.length >= DUMP_SIZE ? copies : [];
  const found = { lostComments, dumpedDefaults: dumped.length };
  if (!lostComments && dumped.length === 0) return found;
  for (const { path } of dumped) removeLeaf(migrated, path);
  try {
    const text = applyTo(before, old, migrated);
    return isDeepStrictEqual(parseConfigText(text, ''), migrated) ? { ...found, text } : found;
  } catch {
    // Anchors and merge keys can make a key impossible to edit in place. Hermes's own result then stands.
    return found;
  }
}

function applyTo(source: string, old: Record<string, unknown>, wanted: Record<string, unknown>): string {
  const document = parseDocument(normalizeNewlines(source.replace(/^\ufeff/, '')), { version: '1.1' });
  function visit(from: Record<string, unknown>, to: Record<string, unknown>, prefix: string[]): void {
    for (const key of Object.keys(from)) if (!Object.hasOwn(to, key)) document.deleteIn([...prefix, key]);
    for (const [key, value] of Object.entries(to)) {
      const [path, current] = [[...prefix, key], from[key]];
      if (isRecord(value) && isRecord(current) && isMap(document.getIn(path))) visit(current, value, path);
      else if (isDeepStrictEqual(current, value)) continue;
      // A plain value goes into the node that is there, which keeps its comment.
      else
        document.setIn(
          path,
          typeof value === typeof current && typeof value !== 'object' ? value : document.createNode(value),
        );
    }
  }
  visit(old, wanted, []);
  const text = document.toString({ lineWidth: 0 });
  return source.includes('\r\n') ? text.replaceAll('\n', '\r\n') : text;
}

function removeLeaf(data: Record<string, unknown>, [key = '', ...rest]: string[]): void {
  const child = data[key];
  if (rest.length > 0 && isRecord(child)) removeLeaf(child, rest);
  if (rest.length === 0 || (isRecord(child) && Object.keys(child).length === 0)) Reflect.deleteProperty(data, key);
}

function commentsOf(text: string): string[] {
  return Array.from(text.matchAll(/(?<=^|\s)#[^\r\n]*/g), ([comment]) => comment.trim());
}
