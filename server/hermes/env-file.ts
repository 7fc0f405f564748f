import path from 'node:path';
import { parseEnv } from 'node:util';
import { decodeLeniently } from '@/server/rules/encoding';
import { MAX_CONFIG_BYTES } from '@/server/rules/limits';
import { normalizeNewlines } from '@/server/rules/text';
import type { Environment } from '@/server/system/environment';
import { readBytes } from '@/server/system/read-file';
import type { Profile } from './profiles';

export function envFilePath(profile: Profile): string {
  return path.join(profile.path, '.env');
}

/** The values are secrets: they may be used, and never shown or logged. */
export function readEnvFile(profile: Profile): Environment {
  const bytes = readBytes(envFilePath(profile), MAX_CONFIG_BYTES);
  return bytes ? parseEnv(normalizeNewlines(decodeLeniently(bytes))) : {};
}
