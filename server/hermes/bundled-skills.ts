import path from 'node:path';
import { decodeLeniently } from '@/server/rules/encoding';
import { MAX_CONFIG_BYTES } from '@/server/rules/limits';
import { asRecord, isRecord } from '@/server/rules/text';
import { readBytes } from '@/server/system/read-file';
import type { Profile } from './profiles';
import { readStatusRecord } from './status-file';

/** The skills that came with Hermes. Each line of its manifest is a name, with or without ":" and a hash. */
export function listBundledSkillNames(profile: Profile): Set<string> {
  const bytes = readBytes(path.join(profile.path, 'skills', '.bundled_manifest'), MAX_CONFIG_BYTES);
  const lines = bytes ? decodeLeniently(bytes).split(/[\r\n]+/) : [];
  return new Set(lines.map((line) => line.replace(/:.*/, '').trim()));
}

/** The folders of the skills that were installed from the hub. None if its lock file cannot be read. */
export function listHubFolders(profile: Profile): Set<string> {
  const { installed } = readStatusRecord(path.join(profile.path, 'skills', '.hub', 'lock.json')) ?? {};
  const entries = Object.values(asRecord(installed)).filter(isRecord);
  return new Set(entries.map((entry) => path.resolve(profile.path, 'skills', String(entry.install_path))));
}
