import path from 'node:path';
import { orNothing } from '@/server/rules/errors';
import { isSecretName } from '@/server/rules/mask-secrets';
import { isRecord } from '@/server/rules/text';
import type { Environment } from '@/server/system/environment';
import { configPath, parseConfigText, readConfigText } from './config';
import { readEnvFile } from './env-file';
import type { Home } from './home';
import { listProfiles } from './profiles';
import { readStatusJson } from './status-file';

/** A shorter value, such as "true", would blank ordinary words. */
const MIN_SECRET_LENGTH = 6;
/** In .env, a value this long is masked whatever its name. */
const MIN_UNNAMED_LENGTH = 12;
const MAX_DEPTH = 12;
const JSON_FILES = ['auth.json', 'mem0.json', 'honcho.json', 'supermemory.json', 'hindsight/config.json'];

/** The secret values in a home and an environment, to mask in what a child process prints. Never show them. */
export function collectSecrets(home: Home, env: Environment): string[] {
  const found = listProfiles(home).flatMap((profile) => {
    const variables = orNothing(() => readEnvFile(profile)) ?? {};
    const file = configPath(profile);
    const config = orNothing(() => parseConfigText(readConfigText(file), file));
    const documents = JSON_FILES.map((name) => readStatusJson(path.join(profile.path, name)));
    const opaque = Object.values(variables).filter(
      (value = '') => value.length >= MIN_UNNAMED_LENGTH && !path.isAbsolute(value),
    );
    return [...opaque, ...secretsIn([variables, config, ...documents])];
  });
  // Output is masked line by line, so a secret of several lines is looked for in pieces.
  const pieces = [...found, ...secretsIn(env)].flatMap((secret = '') => secret.split(/\r?\n/));
  return [...new Set(pieces.map((piece) => piece.trim()).filter((piece) => piece.length >= MIN_SECRET_LENGTH))];
}

/** The strings that sit under a secret's name, at any depth. */
export function secretsIn(value: unknown, name = '', depth = 0): string[] {
  if (typeof value === 'string') return isSecretName(name) ? [value] : [];
  if (depth > MAX_DEPTH) return [];
  if (Array.isArray(value)) return value.flatMap((item) => secretsIn(item, name, depth + 1));
  return isRecord(value) ? Object.entries(value).flatMap(([key, item]) => secretsIn(item, key, depth + 1)) : [];
}
