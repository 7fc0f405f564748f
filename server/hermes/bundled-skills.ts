import path from 'node:path';
import { decodeLeniently } from '@/server/rules/encoding';
import { MAX_CONFIG_BYTES } from '@/server/rules/limits';
import { readBytes } from '@/server/system/read-file';
import type { Profile } from './profiles';

/** The skills that came with Hermes. Each line of its manifest is a name, with or without ":" and a hash. */
export function listBundledSkillNames(profile: Profile): Set<string> {
  const bytes = readBytes(path.join(profile.path, 'skills', '.bundled_manifest'), MAX_CONFIG_BYTES);
  const lines = bytes ? decodeLeniently(bytes).split(/[\r\n]+/) : [];
  return new Set(lines.map((line) => line.replace(/:.*/, '').trim()));
}
