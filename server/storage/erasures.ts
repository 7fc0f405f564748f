import { createHash, randomBytes } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { AppError } from '@/server/rules/errors';
import { ERASED_MARK } from '@/server/rules/rewrite-text';
import { databasePath } from './data-directory';
import type { Database, Transaction } from './database';

export { ERASED_MARK };

/** Plain data, so that it can be handed to a worker. */
export interface Erasure {
  length: number;
  checksum: number;
  salt: string;
  hash: string;
}

const PURGE_PATIENCE_MS = 30_000;
const BASE = 257;
const MODULUS = 65_521;

export function describeErasure(text: string): Erasure {
  const salt = randomBytes(16).toString('hex');
  return { length: text.length, checksum: checksumOf(text), salt, hash: saltedHash(salt, text) };
}

export function loadErasures(database: Transaction): Promise<Erasure[]> {
  return database.erasure.findMany({ select: { length: true, checksum: true, salt: true, hash: true } });
}

/** Blanks every text that the owner has erased. Call it on whatever is about to be stored in our folder. */
export function redact(text: string, erasures: readonly Erasure[]): string {
  return erasures.reduce((rest, erasure) => {
    const found = findErased(rest, erasure);
    return found === undefined ? rest : rest.replaceAll(found, ERASED_MARK);
  }, text);
}

/** Rabin-Karp: one pass over the text, hashing only the windows whose checksum agrees. */
function findErased(text: string, { length, checksum, salt, hash }: Erasure): string | undefined {
  if (text.length < length) return undefined;
  let leadingWeight = 1;
  for (let index = 1; index < length; index++) leadingWeight = (leadingWeight * BASE) % MODULUS;
  let rolling = checksumOf(text.slice(0, length));
  for (let start = 0; ; start++) {
    if (rolling === checksum) {
      const window = text.slice(start, start + length);
      if (saltedHash(salt, window) === hash) return window;
    }
    if (start + length >= text.length) return undefined;
    const rest = rolling + MODULUS - ((text.charCodeAt(start) * leadingWeight) % MODULUS);
    rolling = (rest * BASE + text.charCodeAt(start + length)) % MODULUS;
  }
}

function checksumOf(text: string): number {
  let sum = 0;
  for (let index = 0; index < text.length; index++) sum = (sum * BASE + text.charCodeAt(index)) % MODULUS;
  return sum;
}

function saltedHash(salt: string, text: string): string {
  return createHash('sha256').update(salt).update(text).digest('hex');
}

/** Rewrites our database's file and empties its log, so that deleted text is in neither. */
export async function purgeFreedPages(database: Database, dataDirectory: string): Promise<void> {
  await database.$executeRaw`VACUUM`;
  // SQLite gives up at once when another connection is emptying the log too, as a running server's does after that.
  for (const deadline = performance.now() + PURGE_PATIENCE_MS; performance.now() < deadline; await sleep(50)) {
    const [checkpoint] = await database.$queryRaw<{ busy: bigint | number }[]>`PRAGMA wal_checkpoint(TRUNCATE)`;
    if (Number(checkpoint?.busy) === 0) return;
  }
  const file = databasePath(dataDirectory);
  const message = `Another program is reading ${file}, so old copies may remain in its log. Close it and erase again.`;
  throw new AppError('lock_timeout', message, { path: file, seconds: PURGE_PATIENCE_MS / 1000 });
}
