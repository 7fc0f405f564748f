import { isRecord, parseJson } from '../text';

export const VERSION_KEY = '_config_version';
/** An alias can make a YAML mapping contain itself. */
const MAX_DEPTH = 16;

export interface Leaf {
  path: string[];
  value: unknown;
}

/** Each value by its dotted key. A list or an empty mapping is one value. */
export function flattenOptions(data: Record<string, unknown>, prefix: string[] = []): Map<string, Leaf> {
  const leaves = Object.entries(data).flatMap(([name, value]): [string, Leaf][] => {
    const path = [...prefix, name];
    const isSection = isRecord(value) && Object.keys(value).length > 0 && path.length < MAX_DEPTH;
    return isSection ? [...flattenOptions(value, path)] : [[path.join('.'), { path, value }]];
  });
  return new Map(leaves);
}

export function sameValue(a: unknown, b: unknown): boolean {
  return JSON.stringify(a) === JSON.stringify(b);
}

export const OPTION_TYPES = ['boolean', 'number', 'text', 'json'] as const;

export function optionType(defaultValue: unknown): (typeof OPTION_TYPES)[number] {
  if (typeof defaultValue === 'boolean') return 'boolean';
  if (typeof defaultValue === 'number') return 'number';
  return typeof defaultValue === 'string' ? 'text' : 'json';
}

/** What the user typed, as a value of the default's type. Undefined if it is not one. */
export function parseOptionValue(typed: string, defaultValue: unknown): unknown {
  if (typeof defaultValue === 'string') return typed;
  const word = typed.trim();
  if (typeof defaultValue === 'boolean') {
    if (/^(true|yes|on)$/i.test(word)) return true;
    return /^(false|no|off)$/i.test(word) ? false : undefined;
  }
  if (typeof defaultValue === 'number') return /^-?\d{1,15}(\.\d{1,6})?$/.test(word) ? Number(word) : undefined;
  const value = parseJson(word);
  // An option that is unset by default says nothing of its type, so plain text will do.
  if (defaultValue === null) return value === undefined ? typed : value;
  return (Array.isArray(defaultValue) ? Array.isArray(value) : isRecord(value)) ? value : undefined;
}
