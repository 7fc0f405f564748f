import fs from 'node:fs';
import path from 'node:path';
import type { Profile } from '@/server/hermes/profiles';
import { sha256 } from '@/server/system/hash';
import { readBytes } from '@/server/system/read-file';
import { rename } from '@/server/system/rename';
import type { Context } from '../../context';

const MAX_BYTES = 100;

/** It holds "on" or "off", and exists for as long as the profile has an archive. A file, since it is polled. */
export function archiveSettingPath(ctx: Context, profilePath: string): string {
  return path.join(ctx.dataDirectory, 'archive', sha256(profilePath).slice(0, 16));
}

/** Without its setting, the copies that a claim has moved would be out of sight. */
export function moveArchiveSetting(ctx: Context, from: string, to: string): void {
  if (fs.existsSync(archiveSettingPath(ctx, from))) rename(archiveSettingPath(ctx, from), archiveSettingPath(ctx, to));
}

export function isArchiveOn(ctx: Context, profile: Profile): boolean {
  return readBytes(archiveSettingPath(ctx, profile.key), MAX_BYTES)?.toString() === 'on';
}
