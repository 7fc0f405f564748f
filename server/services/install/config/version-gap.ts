import fs from 'node:fs';
import { configPath, parseConfigText, readConfigText } from '@/server/hermes/config';
import type { Profile } from '@/server/hermes/profiles';
import { readLatestConfigVersion } from '@/server/hermes/updater/defaults';
import { VERSION_KEY } from '@/server/rules/install/config-options';

export interface VersionGap {
  /** The profile's own file, unmerged. It can hold secrets. */
  data: Record<string, unknown>;
  version?: number;
  latest?: number;
  behind?: boolean;
}

/** No file counts as current, and no version as 0. Throws for a file that does not parse, which Hermes may call current. */
export function readVersionGap(profile: Profile, directory: string): VersionGap {
  const file = configPath(profile);
  const latest = readLatestConfigVersion(directory);
  if (!fs.existsSync(file)) return { data: {}, latest, behind: false };
  const data = parseConfigText(readConfigText(file), file);
  const version = Math.trunc(Number(data[VERSION_KEY])) || 0;
  return { data, version, latest, behind: latest === undefined ? undefined : version < latest };
}
