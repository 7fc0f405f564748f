import { isDeepStrictEqual } from 'node:util';
import { hasCode } from '@/server/rules/errors';
import { flattenOptions, sameValue, VERSION_KEY, type Leaf } from '@/server/rules/install/config-options';
import { isRecord } from '@/server/rules/text';
import { parseConfigExactly, parseConfigText } from '../config';
import { editConfigValue } from '../config-edit';
import { findDuplicateKeys, valueIn } from '../yaml';
import type { Defaults } from './defaults';

/** A migration step may write a few defaults on purpose. This many is a dump of them all. */
const DUMP_SIZE = 20;

interface Tidied {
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
      path[0] !== VERSION_KEY && valueIn(old, path) === undefined && sameValue(value, valueIn(defaults, path)),
  );
  const dumped = copies.length >= DUMP_SIZE ? copies : [];
  const found = { lostComments, dumpedDefaults: dumped.length };
  if (!lostComments && dumped.length === 0) return found;
  // Hermes's result has each key once. Putting a repeat back would make a later Hermes refuse the file.
  if (findDuplicateKeys(before).length > 0) return found;

  const wanted = parseConfigExactly(after, '');
  for (const { path } of dumped) removeLeaf(wanted, path);
  // Its save also leaves empty sections behind, such as `agent: {}`, which set nothing.
  for (const { path, value } of flattenOptions(wanted).values()) {
    const isEmptySection = sameValue(value, {}) && isRecord(valueIn(defaults, path));
    if (isEmptySection && valueIn(old, path) === undefined) removeLeaf(wanted, path);
  }
  // Hermes's printer drops a blank default, such as `providers: {}`. That is no migration, so the line stays.
  for (const leaf of flattenOptions(old).values()) {
    const isBlank = leaf.value === null || sameValue(leaf.value, {});
    if (isBlank && sameValue(leaf.value, valueIn(defaults, leaf.path))) addIfAbsent(wanted, leaf);
  }
  try {
    const changes = listChanges(parseConfigExactly(before, ''), wanted, []);
    const text = changes.reduce((edited, { path, value }) => editConfigValue(edited, path, value, ''), before);
    return isDeepStrictEqual(parseConfigExactly(text, ''), wanted) ? { ...found, text } : found;
  } catch (error) {
    // Anchors and merge keys can make a key impossible to edit in place. Hermes's own result then stands.
    if (hasCode(error, 'config_uneditable')) return found;
    throw error;
  }
}

/** A section goes key by key, which spares the comments in it. New keys come first, so that it is never left blank. */
function listChanges(from: unknown, to: unknown, path: string[]): Leaf[] {
  if (isDeepStrictEqual(from, to)) return [];
  const staying = isRecord(to) ? Object.keys(to) : [];
  const keys = isRecord(from) ? [...new Set([...staying, ...Object.keys(from)])] : [];
  const inside = keys.flatMap((key) => listChanges(valueIn(from, [key]), valueIn(to, [key]), [...path, key]));
  const isDone = isRecord(from) && (staying.length > 0 || path.length === 0);
  return isDone ? inside : [...inside, { path, value: to }];
}

function addIfAbsent(data: Record<string, unknown>, { path: [key = '', ...rest], value }: Leaf): void {
  if (!Object.hasOwn(data, key)) data[key] = rest.length > 0 ? {} : value;
  if (rest.length > 0 && isRecord(data[key])) addIfAbsent(data[key], { path: rest, value });
}

function removeLeaf(data: Record<string, unknown>, [key = '', ...rest]: string[]): void {
  const child = data[key];
  if (rest.length > 0 && isRecord(child)) removeLeaf(child, rest);
  if (rest.length === 0 || (isRecord(child) && Object.keys(child).length === 0)) Reflect.deleteProperty(data, key);
}

function commentsOf(text: string): string[] {
  return Array.from(text.matchAll(/(?<=^|\s)#[^\r\n]*/g), ([comment]) => comment.trim());
}
