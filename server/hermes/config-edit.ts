import { isDeepStrictEqual } from 'node:util';
import { parseDocument } from 'yaml';
import { AppError } from '@/server/rules/errors';
import { isRecord, normalizeNewlines } from '@/server/rules/text';
import { parseConfigText, valueAt } from './config';
import { spliceCandidates, type YamlValue } from './yaml-splice';

/** New values by dotted key. Null removes a key. */
export type ConfigChanges = Record<string, YamlValue | null>;

/** Changes only the bytes of the given values. Throws if the text does not parse, or if anything else would change. */
export function editConfigText(text: string, changes: ConfigChanges, file: string): string {
  const mark = text.startsWith('\ufeff') ? '\ufeff' : '';
  let body = text.slice(mark.length);
  parseConfigText(body, file);
  for (const [key, value] of Object.entries(changes)) body = editKey(body, key, value, file);
  return mark + body;
}

/** The dotted keys whose values differ. It names keys and never values, which may be secrets. */
export function differingKeys(before: unknown, after: unknown, path: string[] = []): string[] {
  if (isDeepStrictEqual(before, after)) return [];
  // To Hermes, a missing, a blank and an empty section are all the same.
  const [left, right] = [before ?? {}, after ?? {}];
  if (!isRecord(left) || !isRecord(right)) return [path.join('.')];
  const keys = new Set([...Object.keys(left), ...Object.keys(right)]);
  const child = (section: Record<string, unknown>, key: string) =>
    Object.hasOwn(section, key) ? section[key] : undefined;
  return [...keys].flatMap((key) => differingKeys(child(left, key), child(right, key), [...path, key]));
}

function editKey(text: string, key: string, value: YamlValue | null, file: string): string {
  const path = key.split('.');
  if (path.includes('')) throw new AppError('invalid_input', `'${key}' is not a dotted config key.`);
  const before = parseConfigText(text, file);
  const holds = (data: unknown) => isDeepStrictEqual(valueAt(data, key), value ?? undefined);
  if (holds(before)) return text;

  for (const candidate of spliceCandidates(text, path, value)) {
    const after = tryParse(candidate, file);
    const isOurs = (changed: string) => changed === key || changed.startsWith(`${key}.`);
    if (!after || !differingKeys(before, after).every(isOurs)) continue;
    if (holds(after)) return candidate;
    // Removing a key can uncover an earlier duplicate of it.
    if (value === null) return editKey(candidate, key, value, file);
  }
  const message =
    `Cannot set ${key} in ${file} without changing something else: its value is shared through a YAML anchor, ` +
    'or its section is not a mapping. Set it in an editor.';
  throw new AppError('config_uneditable', message, { key, path: file });
}

function tryParse(text: string, file: string): Record<string, unknown> | undefined {
  try {
    return parseConfigText(text, file);
  } catch {
    return undefined;
  }
}

/** The first line that repeats a key. Older versions of Hermes take the last value; newer ones refuse the file. */
export function findDuplicateKeyLine(text: string): number | undefined {
  const { errors } = parseDocument(normalizeNewlines(text), { version: '1.1', logLevel: 'error' });
  return errors.find(({ code }) => code === 'DUPLICATE_KEY')?.linePos?.[0].line;
}
