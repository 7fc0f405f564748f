import path from 'node:path';
import { parseConfigText } from '../config';
import type { Profile } from '../profiles';
import { readStatusText } from '../status-file';

/** For when the provider's manifest has gone together with its package. */
const KNOWN_PACKAGES = new Map([
  ['mem0', 'mem0ai'],
  ['honcho', 'honcho-ai'],
  ['hindsight', 'hindsight-client'],
  ['supermemory', 'supermemory'],
]);

/** The Python packages that a memory provider needs, by their normalised names. */
export function listProviderPackages(provider: string, profile: Profile, directory: string): string[] {
  if (!/^[\w-]+$/.test(provider)) return [];
  const folders = [path.join(directory, 'plugins', 'memory', provider), path.join(profile.path, 'plugins', provider)];
  const requirements = [KNOWN_PACKAGES.get(provider), ...folders.flatMap(readRequirements)];
  const names = requirements.flatMap(
    (requirement) => (typeof requirement === 'string' && /^[\w.-]+/.exec(requirement)?.[0]) || [],
  );
  return [...new Set(names.map((name) => name.toLowerCase().replace(/[-_.]+/g, '-')))];
}

function readRequirements(folder: string): unknown[] {
  try {
    const manifest = parseConfigText(readStatusText(path.join(folder, 'plugin.yaml')) ?? '', '');
    return [manifest.pip_dependencies, manifest.python_dependencies].flat();
  } catch {
    return [];
  }
}
