import path from 'node:path';
import { configPath, readConfig, type Config } from '@/server/hermes/config';
import { envFilePath, readEnvFile } from '@/server/hermes/env-file';
import type { Home } from '@/server/hermes/home';
import { readJsonFile, type JsonFile } from '@/server/hermes/json-file';
import type { Profile } from '@/server/hermes/profiles';
import { isRecord } from '@/server/rules/text';
import { userHome, type Environment } from '@/server/system/environment';

/** Somewhere that a setting can be written. */
export type Place =
  { kind: 'env' | 'config'; file: string; name: string } | { kind: 'json'; file: string; keys: string[] };

/** One place that Hermes looks in, and what is there. */
export interface Candidate {
  value: string | undefined;
  place: Place;
  /** The value comes from memdesk's own environment, which a Hermes started elsewhere may not share. */
  inherited?: boolean;
}

export interface Setting {
  value: string | undefined;
  /** Where the value was found. Absent for a default. */
  from?: Candidate;
  /** Where a new value would take effect. Absent when memdesk does not change this setting. */
  writeTo?: Place;
}

export interface SiteOptions {
  home: Home;
  profile: Profile;
  env: Environment;
  /** The version in the installed plugin's manifest. */
  pluginVersion?: string;
  /** Hermes is from before the plugin catalog, when some defaults were different. */
  earlyHermes?: boolean;
  usedByHermes?: boolean;
  /** Looks at this user's memories in place of the configured user's. */
  user?: string;
}

/** The files and variables in which one profile's provider settings can be. */
export class Site {
  readonly config: Config;
  private readonly dotenv: Environment;

  constructor(readonly options: SiteOptions) {
    this.config = readConfig(options.profile, { ...options.env, HERMES_HOME: options.profile.path });
    this.dotenv = readEnvFile(options.profile);
  }

  inProfile(...parts: string[]): string {
    return path.join(this.options.profile.path, ...parts);
  }

  inUserHome(...parts: string[]): string {
    return path.join(userHome(this.options.env), ...parts);
  }

  /** Hermes lays the profile's .env over its environment. */
  variable(name: string): Candidate {
    const place = { kind: 'env', file: envFilePath(this.options.profile), name } as const;
    const own = this.dotenv[name];
    return { value: asText(own ?? this.options.env[name]), place, inherited: own === undefined };
  }

  configKey(name: string): Candidate {
    const place = { kind: 'config', file: configPath(this.options.profile), name } as const;
    return { value: asText(this.config.get(name)), place };
  }

  /** The first of these files that exists, or else the first one, empty. */
  jsonFile(first: string, ...others: string[]): JsonFile {
    for (const file of [first, ...others]) {
      const data = readJsonFile(file);
      if (data) return { file, data, exists: true };
    }
    return { file: first, data: {}, exists: false };
  }

  /** MEMDESK_PROVIDER_TIMEOUT, in seconds, replaces every provider's own time limits. */
  timeoutMs(seconds: number): number {
    const override = Number(this.options.env.MEMDESK_PROVIDER_TIMEOUT);
    return Math.ceil(Math.min(override > 0 ? override : seconds, 3600) * 1000);
  }
}

export function jsonValue({ data }: JsonFile, ...keys: string[]): unknown {
  const inside = (node: unknown, key: string) => (isRecord(node) && Object.hasOwn(node, key) ? node[key] : undefined);
  return keys.reduce(inside, data);
}

export function jsonKey(source: JsonFile, ...keys: string[]): Candidate {
  return { value: asText(jsonValue(source, ...keys)), place: { kind: 'json', file: source.file, keys } };
}

/** The first candidate with a value. A new value goes where that one is, or else to `preferred`. */
export function firstOf(
  candidates: Candidate[],
  { fallback, preferred = candidates[0] }: { fallback?: string; preferred?: Candidate } = {},
): Setting {
  const from = candidates.find(({ value }) => value !== undefined);
  return { value: from?.value ?? fallback, from, writeTo: (from ?? preferred)?.place };
}

export function readOnly({ value, from }: Setting): Setting {
  return { value, from };
}

export function numberIn(value: unknown, lowest: number, highest: number, fallback: number): number {
  const number = Number(asText(value));
  return Number.isFinite(number) ? Math.min(highest, Math.max(lowest, number)) : fallback;
}

function asText(value: unknown): string | undefined {
  return typeof value === 'string' || typeof value === 'number' ? String(value).trim() || undefined : undefined;
}
