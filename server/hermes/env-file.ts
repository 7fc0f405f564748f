import path from 'node:path';
import { decodeLeniently } from '@/server/rules/encoding';
import { MAX_CONFIG_BYTES } from '@/server/rules/limits';
import { normalizeNewlines } from '@/server/rules/text';
import type { Environment } from '@/server/system/environment';
import { readBytes } from '@/server/system/read-file';
import type { Profile } from './profiles';

export const ASSIGNMENT =
  /^[ \t]*(?:export[ \t]+)?(?<name>[^=#\s]+)[ \t]*=[ \t]*(?:(?<quoted>'(?:\\[^]|[^'\\])*'|"(?:\\[^]|[^"\\])*")[ \t]*(?:#[^\n]*)?$|(?![ \t'"])(?<bare>[^\n]*))/gm;
const ESCAPES: Record<string, string> = { a: '\x07', b: '\b', f: '\f', n: '\n', r: '\r', t: '\t', v: '\v' };

export function envFilePath(profile: Profile): string {
  return path.join(profile.path, '.env');
}

/** The values are secrets: they may be used, and never shown or logged. */
export function readEnvFile(profile: Profile): Environment {
  const bytes = readBytes(envFilePath(profile), MAX_CONFIG_BYTES);
  return bytes ? parseEnvText(decodeLeniently(bytes)) : {};
}

/**
 * Reads assignments as python-dotenv does, and skips any other line. Node 20's parseEnv loses the variable after
 * a line of spaces, and cuts a value at any #.
 */
export function parseEnvText(text: string): Record<string, string> {
  return Object.fromEntries(
    Array.from(normalizeNewlines(text).matchAll(ASSIGNMENT), ({ groups: { name = '', quoted, bare = '' } = {} }) => [
      name,
      quoted ? unquote(quoted) : bare.replace(/[ \t]#.*/, '').trimEnd(),
    ]),
  );
}

function unquote(quoted: string): string {
  const escape = quoted.startsWith('"') ? /\\([\\'"abfnrtv])/g : /\\([\\'])/g;
  return quoted.slice(1, -1).replace(escape, (_whole, letter: string) => ESCAPES[letter] ?? letter);
}
