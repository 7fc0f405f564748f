import { isDeepStrictEqual } from 'node:util';
import { AppError, orNothing } from '@/server/rules/errors';
import { parseConfigText, parseConfigExactly } from './config';
import { isMapping, valueIn, type YamlPath } from './yaml';
import { spliceCandidates, type YamlValue } from './yaml-splice';

/** New values by dotted key. Null removes a key. */
export type ConfigChanges = Record<string, YamlValue | null>;

/** Changes only the bytes of the given values. Throws if the text does not parse, or if anything else would change. */
export function editConfigText(text: string, changes: ConfigChanges, file: string): string {
  parseConfigText(text, file);
  return Object.entries(changes).reduce((edited, [key, value]) => {
    const path = key.split('.');
    if (path.includes('')) throw new AppError('invalid_input', `'${key}' is not a dotted config key.`);
    return editConfigValue(edited, path, value ?? undefined, file);
  }, text);
}

/** The same for one value, which may be any that `parseConfigExactly` gives. Undefined removes the key. */
export function editConfigValue(text: string, path: YamlPath, value: unknown, file: string): string {
  const before = parseConfigExactly(text, file);
  const holds = (data: unknown) => isDeepStrictEqual(valueIn(data, path), value);
  if (holds(before)) return text;

  const mark = text.startsWith('\ufeff') ? '\ufeff' : '';
  for (const body of spliceCandidates(text.slice(mark.length), path, value)) {
    const after = orNothing(() => parseConfigExactly(body, file));
    if (!after || differingKeys(without(before, path), without(after, path)).length > 0) continue;
    if (holds(after)) return mark + body;
    // Removing a key can uncover an earlier duplicate of it.
    if (value === undefined) return editConfigValue(mark + body, path, value, file);
  }
  const key = path.join('.');
  const message =
    `Cannot set ${key} in ${file} without changing something else: its value is shared through a YAML anchor, ` +
    'or its section is not a mapping. Set it in an editor.';
  throw new AppError('config_uneditable', message, { key, path: file });
}

/** The dotted keys whose values differ. It names keys and never values, which may be secrets. */
export function differingKeys(before: unknown, after: unknown, path: string[] = []): string[] {
  if (isDeepStrictEqual(before, after)) return [];
  // To Hermes, a missing, a blank and an empty section are all the same.
  const [left, right] = [before ?? {}, after ?? {}];
  if (!isMapping(left) || !isMapping(right)) return [path.join('.')];
  const keys = new Set([...Object.keys(left), ...Object.keys(right)]);
  return [...keys].flatMap((key) => differingKeys(valueIn(left, [key]), valueIn(right, [key]), [...path, key]));
}

function without(data: unknown, [part, ...rest]: YamlPath): unknown {
  if (part === undefined) return undefined;
  const child = without(valueIn(data, [part]), rest);
  if (Array.isArray(data)) return data.map((item: unknown, index) => (index === part ? child : item));
  return isMapping(data) ? { ...data, [part]: child } : data;
}
