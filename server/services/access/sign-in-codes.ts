import { randomBytes } from 'node:crypto';
import path from 'node:path';
import { z } from 'zod';
import { CODE_LIFE_MS } from '@/server/rules/access/reach';
import { AppError } from '@/server/rules/errors';
import { truncate } from '@/server/rules/text';
import { RecordFolder } from '@/server/storage/record-folder';
import { sha256 } from '@/server/system/hash';
import type { Desk } from './desk';
import type { SignInCode } from './schemas';

export const CODE_PARAMETER = 'signin';

const codeRecord = z.object({ expiresAt: z.number() });
const folderOf = (desk: Desk) => new RecordFolder(path.join(desk.dataDirectory, 'sign-in-codes'), codeRecord);

/** A link that signs one browser in, once. `addresses` are those at which other devices reach the server. */
export function createCode(desk: Desk, addresses: readonly string[], input: { address?: string }): SignInCode {
  if (addresses.length === 0) {
    const message = 'No running memdesk can be reached from another device. Start it with --allow-host or --host.';
    throw new AppError('no_outside_address', message);
  }
  const address = input.address?.replace(/\/$/, '') ?? addresses[0] ?? '';
  if (!addresses.includes(address)) {
    const message = `memdesk is not served at '${truncate(address, 100)}'. Choose one of: ${addresses.join(', ')}.`;
    throw new AppError('invalid_input', message);
  }
  const [folder, now] = [folderOf(desk), desk.now().getTime()];
  for (const { key, value } of folder.list()) if (value.expiresAt <= now) folder.remove(key);
  const code = randomBytes(16).toString('base64url');
  const expiresAt = now + CODE_LIFE_MS;
  folder.write(sha256(code), { expiresAt });
  return { url: `${address}/?${CODE_PARAMETER}=${code}`, expiresAt: new Date(expiresAt).toISOString() };
}

/** True once for a code, and only in time. */
export function redeemCode(desk: Desk, code: string): boolean {
  const [folder, key] = [folderOf(desk), sha256(code)];
  const record = folder.read(key);
  return record !== undefined && folder.remove(key) && desk.now().getTime() < record.expiresAt;
}

export function voidCodes(desk: Desk): void {
  const folder = folderOf(desk);
  for (const { key } of folder.list()) folder.remove(key);
}
