import { structuredPatch } from 'diff';
import { orNothing } from '@/server/rules/errors';
import { flattenOptions } from '@/server/rules/install/config-options';
import { isSecretName, maskSecrets, SECRET_MARK } from '@/server/rules/mask-secrets';
import { normalizeNewlines } from '@/server/rules/text';
import { parseConfigText } from '../config';
import { secretsIn } from '../secrets';

const MAX_LINES = 400;
const MIN_SECRET_LENGTH = 4;
/** Sections in which any value may be a secret, whatever its name. */
const OPAQUE_SECTIONS = /^(env|environment|(extra_|default_)?headers|args|.*webhook.*)$/i;
const YAML_PAIR = /(["']?)([\w.-]{1,100})\1(: +)(?=\S)/g;
/** Long, and a mix of letters and digits: a key that nothing else gave away. */
const OPAQUE_TOKEN = /(?<![\w+=-])(?=[\w+=-]*\d)(?=[\w+=-]*[A-Za-z])[\w+=-]{28,}/g;

interface DiffLine {
  kind: 'same' | 'added' | 'removed' | 'gap';
  text: string;
}

/** A line diff of a config file that is safe to show. It is made first and masked after, so a changed secret shows as a change. */
export function diffConfigFile(name: string, before: string, after: string, secrets: readonly string[]): DiffLine[] {
  const [from, to] = [asLines(before), asLines(after)];
  const inYaml = [from, to].flatMap((text) => orNothing(() => secretsOfData(parseConfigText(text, ''))) ?? []);
  const mask = name === '.env' ? maskEnvLine : (line: string) => maskYamlLine(line, [...secrets, ...inYaml]);
  const { hunks } = structuredPatch(name, name, from, to, '', '', { context: name === '.env' ? 0 : 2 });
  const lines = hunks.flatMap((hunk, index): DiffLine[] => [
    ...(index > 0 ? [{ kind: 'gap' as const, text: '' }] : []),
    ...hunk.lines.map((line): DiffLine => ({
      kind: line.startsWith('+') ? 'added' : line.startsWith('-') ? 'removed' : 'same',
      text: mask(line.slice(1)),
    })),
  ]);
  return lines.length > MAX_LINES ? [...lines.slice(0, MAX_LINES), { kind: 'gap', text: '' }] : lines;
}

/** An option's value as JSON that is safe to show. */
export function showOptionValue(path: readonly string[], value: unknown, secrets: readonly string[]): string {
  const json = JSON.stringify(value) ?? 'null';
  if (['null', '""', '[]', '{}', 'true', 'false'].includes(json)) return json;
  if (isSecretName(path.at(-1) ?? '') || path.some((part) => OPAQUE_SECTIONS.test(part))) return SECRET_MARK;
  const inside = typeof value === 'object' ? secretsOfData({ value }) : [];
  return maskSecrets(json, [...secrets, ...inside]).replace(OPAQUE_TOKEN, SECRET_MARK);
}

function asLines(text: string): string {
  return normalizeNewlines(text.replace(/^\ufeff/, '')).replace(/(?<=[^\n])$/, '\n');
}

function maskEnvLine(line: string): string {
  if (line.trim() === '') return '';
  // Anything else may be a comment that holds a key, or the middle of a value of several lines.
  const [, name, value] = /^(\s*#?\s*(?:export )?[A-Z][A-Z\d_]*\s*=)(.*)/.exec(line) ?? [];
  return value === '' && name?.includes('_') ? line : `${value && value !== '=' ? name : ''}${SECRET_MARK}`;
}

function maskYamlLine(line: string, known: readonly string[]): string {
  const pair = Array.from(line.matchAll(YAML_PAIR)).find((match) => isSecretName(match[2] ?? ''));
  const kept = pair ? `${line.slice(0, pair.index + pair[0].length)}${SECRET_MARK}` : line;
  return maskSecrets(kept, known).replace(OPAQUE_TOKEN, SECRET_MARK);
}

function secretsOfData(data: Record<string, unknown>): string[] {
  return [...secretsIn(data), ...opaqueValues(data)]
    .flatMap((secret) => secret.split('\n'))
    .filter((secret) => secret.trim().length >= MIN_SECRET_LENGTH);
}

function opaqueValues(data: Record<string, unknown>, depth = 0): string[] {
  return [...flattenOptions(data).values()].flatMap(({ path, value }) => {
    const items: unknown[] = Array.isArray(value) ? value : [value];
    if (path.some((part) => OPAQUE_SECTIONS.test(part))) return items.filter((item) => typeof item === 'string');
    const nested = depth < 3 && Array.isArray(value) ? items : [];
    return nested.flatMap((item) => opaqueValues({ item }, depth + 1));
  });
}
