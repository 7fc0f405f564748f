import { randomBytes } from 'node:crypto';
import path from 'node:path';
import { z } from 'zod';
import { AppError } from '@/server/rules/errors';
import { truncate } from '@/server/rules/text';
import { RecordFolder } from '@/server/storage/record-folder';
import { sha256 } from '@/server/system/hash';
import type { Desk } from './desk';
import type { BrowserView } from './schemas';
import { voidCodes } from './sign-in-codes';

export const BROWSER_LIFE_SECONDS = 365 * 24 * 60 * 60;
const SECRET_PREFIX = 'mdb_';
const USE_NOTED_EVERY_MS = 60_000;
const ID_CHARS = 8;

/** Stored under the hash of the browser's cookie. */
const browserRecord = z.object({
  name: z.string(),
  host: z.string(),
  createdAt: z.string(),
  /** Ties it to the owner's token, so that a new token signs every browser out. */
  seal: z.string(),
});

const folderOf = (desk: Desk) => new RecordFolder(path.join(desk.dataDirectory, 'browsers'), browserRecord);

/** Signs a browser in, and gives the secret for its cookie. */
export async function admitBrowser(
  desk: Desk,
  ownerToken: string,
  { userAgent, host }: { userAgent: string; host: string },
): Promise<string> {
  const folder = folderOf(desk);
  for (const { key, value } of folder.list()) if (hasLapsed(desk, value)) folder.remove(key);
  const secret = SECRET_PREFIX + randomBytes(32).toString('base64url');
  const name = await nameOf(truncate(userAgent, 500));
  folder.write(sha256(secret), { name, host, createdAt: desk.now().toISOString(), seal: sha256(secret + ownerToken) });
  return secret;
}

export function isBrowserSecret(cookie: string): boolean {
  return cookie.startsWith(SECRET_PREFIX);
}

/** The browser's id. It reads the folder each time, so that a revocation by another process counts at once. */
export function verifyBrowser(desk: Desk, ownerToken: string, secret: string): string | undefined {
  const [folder, key] = [folderOf(desk), sha256(secret)];
  const record = folder.read(key);
  if (record?.seal !== sha256(secret + ownerToken) || hasLapsed(desk, record)) return undefined;
  if (desk.now().getTime() - folder.touchedAt(key).getTime() > USE_NOTED_EVERY_MS) folder.touch(key, desk.now());
  return key.slice(0, ID_CHARS);
}

/** The last used first. */
export function listBrowsers(desk: Desk, currentId?: string): { browsers: BrowserView[] } {
  const folder = folderOf(desk);
  const browsers = folder
    .list()
    .filter(({ value }) => !hasLapsed(desk, value))
    .map(({ key, value: { name, host, createdAt } }) => {
      const id = key.slice(0, ID_CHARS);
      return { id, name, host, createdAt, lastUsedAt: folder.touchedAt(key).toISOString(), current: id === currentId };
    });
  return { browsers: browsers.sort((a, b) => b.lastUsedAt.localeCompare(a.lastUsedAt)) };
}

/** Also voids the unused sign-in codes, since that browser may have made one. */
export function revokeBrowsers(desk: Desk, { id }: { id: string }): { revoked: number } {
  const folder = folderOf(desk);
  const chosen = folder.list().filter(({ key }) => id === 'all' || key.slice(0, ID_CHARS) === id);
  if (chosen.length === 0 && id !== 'all') {
    const shown = truncate(id, 80);
    const message = `No browser '${shown}' is signed in. It may have been signed out already.`;
    throw new AppError('browser_not_found', message, { id: shown });
  }
  const revoked = chosen.filter(({ key }) => folder.remove(key)).length;
  voidCodes(desk);
  return { revoked };
}

function hasLapsed(desk: Desk, { createdAt }: { createdAt: string }): boolean {
  return desk.now().getTime() - Date.parse(createdAt) > BROWSER_LIFE_SECONDS * 1000;
}

async function nameOf(userAgent: string): Promise<string> {
  if (userAgent === '') return '?';
  const { browser, os } = (await import('bowser')).default.parse(userAgent);
  return truncate([browser.name, os.name].filter(Boolean).join(' · ') || userAgent, 60);
}
