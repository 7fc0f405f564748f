import path from 'node:path';
import type { Profile } from '@/server/hermes/profiles';
import { sha256 } from '@/server/system/hash';
import { readBytes } from '@/server/system/read-file';
import type { Context } from '../../context';

const MAX_BYTES = 100;

/** It holds "on" or "off", and exists for as long as the profile has an archive. A file, since it is polled. */
export function archiveSettingPath(ctx: Context, profile: Profile): string {
  return path.join(ctx.dataDirectory, 'archive', sha256(profile.key).slice(0, 16));
}

export function isArchiveOn(ctx: Context, profile: Profile): boolean {
  return readBytes(archiveSettingPath(ctx, profile), MAX_BYTES)?.toString() === 'on';
}
