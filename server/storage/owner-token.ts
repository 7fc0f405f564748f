import { randomBytes } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import type { Environment } from '@/server/system/environment';
import { readBytes } from '@/server/system/read-file';
import { ensureDirectory, writeFileAtomic } from '@/server/system/write-file';

/** MEMDESK_TOKEN, or else a random token that is kept so that the link survives a restart. */
export function loadOwnerToken(dataDirectory: string, env: Environment): string {
  const fixed = env.MEMDESK_TOKEN?.trim();
  if (fixed) return fixed;
  const file = path.join(dataDirectory, 'token');
  const stored = readBytes(file, 4096)?.toString().trim();
  if (stored) return stored;
  const token = randomBytes(32).toString('base64url');
  ensureDirectory(dataDirectory);
  fs.rmSync(file, { force: true });
  writeFileAtomic(file, `${token}\n`);
  return token;
}
