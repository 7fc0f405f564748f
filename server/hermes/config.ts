import path from 'node:path';
import { decodeUtf8 } from '@/server/rules/encoding';
import { AppError, orNothing, toProblem, type Problem } from '@/server/rules/errors';
import { MAX_CONFIG_BYTES } from '@/server/rules/limits';
import { isRecord } from '@/server/rules/text';
import type { Environment } from '@/server/system/environment';
import { readBytes } from '@/server/system/read-file';
import { readEnvFile } from './env-file';
import type { Profile } from './profiles';
import { isMapping, readYaml, valueIn, YamlError } from './yaml';

export type ConfigSource = 'default' | 'profile' | 'managed';

/** A profile's config as Hermes sees it. It can hold secrets, so it is read key by key and never returned whole. */
export interface Config {
  /** The value at a dotted key, with `${VAR}` expanded. Undefined when no file sets it. */
  get(key: string): unknown;
  sourceOf(key: string): ConfigSource;
  /** The names in a section, from both files. */
  namesIn(key: string): string[];
  /** Set when config.yaml cannot be read. Its keys are then absent, as they are for a Hermes that starts now. */
  problem?: Problem;
}

export function configPath(profile: Profile): string {
  return path.join(profile.path, 'config.yaml');
}

export function readConfig(profile: Profile, env: Environment): Config {
  const own = tryReadYaml(configPath(profile));
  const managed = tryReadYaml(path.join(env.HERMES_MANAGED_DIR || '/etc/hermes', 'config.yaml'));
  // A .env that cannot be read sets nothing, and must not make the memory unreadable too.
  const variable = (name: string) => orNothing(() => readEnvFile(profile))?.[name] ?? env[name];
  const expand = (text: string) =>
    text.replace(/\$\{(?:env:)?(\w+)\}/g, (whole, name: string) => variable(name) ?? whole);
  const sourceOf = (key: string): ConfigSource => {
    if (valueAt(managed.data, key) !== undefined) return 'managed';
    return valueAt(own.data, key) === undefined ? 'default' : 'profile';
  };
  return {
    get(key) {
      const value = valueAt(sourceOf(key) === 'managed' ? managed.data : own.data, key);
      return typeof value === 'string' ? expand(value) : value;
    },
    sourceOf,
    namesIn(key) {
      const sections = [own, managed].map(({ data }) => valueAt(data, key)).filter(isRecord);
      return [...new Set(sections.flatMap(Object.keys))];
    },
    problem: own.problem,
  };
}

/** The values that Hermes reads from this text. */
export function parseConfigText(text: string, file: string): Record<string, unknown> {
  return parseMapping(text, file, false);
}

/** For comparing and copying values, where a long id must keep its last digit and 1.0 is not 1. */
export function parseConfigExactly(text: string, file: string): Record<string, unknown> {
  return parseMapping(text, file, true);
}

function parseMapping(text: string, file: string, exact: boolean): Record<string, unknown> {
  try {
    const data = readYaml(text, { exact }) ?? {};
    if (isMapping(data)) return data;
  } catch (error) {
    if (!(error instanceof YamlError)) throw error;
    throw invalidConfig(file, `it is not valid YAML (${error.message})`, { kind: 'yaml', line: error.line });
  }
  throw invalidConfig(file, 'it is not a YAML mapping of keys to values', { kind: 'mapping', line: 1 });
}

/** The file's text exactly as it is stored, with any byte-order mark. Empty when there is no file. */
export function readConfigText(file: string): string {
  const text = decodeUtf8(readBytes(file, MAX_CONFIG_BYTES) ?? new Uint8Array());
  if (text === undefined) throw invalidConfig(file, 'it is not saved as UTF-8', { kind: 'encoding', line: 1 });
  return text;
}

export function valueAt(data: unknown, key: string): unknown {
  return valueIn(data, key.split('.'));
}

/** What the Chinese page builds the cause from. */
interface ConfigFault {
  kind?: 'yaml' | 'json' | 'mapping' | 'encoding' | 'number' | 'other';
  line?: number;
  key?: string;
}

export function invalidConfig(file: string, cause: string, { kind = 'other', line, key }: ConfigFault = {}): AppError {
  const place = line === undefined ? file : `${file}, line ${line}`;
  const message = `Cannot use ${place}: ${cause}. Fix it in an editor; memdesk changes nothing until then.`;
  return new AppError('config_invalid', message, { path: file, place, cause, kind, line, key });
}

function tryReadYaml(file: string): { data?: unknown; problem?: Problem } {
  try {
    const text = readConfigText(file);
    return { data: text === '' ? {} : parseConfigText(text, file) };
  } catch (error) {
    return { problem: toProblem(error) };
  }
}
