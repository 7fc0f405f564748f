import path from 'node:path';
import { asText, readStatusRecord, readStatusText } from './status-file';

/** What the source says after v0.21.5, when the version moved to the install stamp and the git tags. */
const PLACEHOLDER = '0.0.0';
export const VERSION_FILES = ['hermes_cli/__init__.py', 'pyproject.toml'];

/** The version that a Python module or a pyproject.toml declares. */
export function versionIn(source: string | undefined): string | undefined {
  const version = /^(?:__version__|version)\s*=\s*["']([^"'\n]{1,40})["']/m.exec(source ?? '')?.[1];
  return version === PLACEHOLDER ? undefined : version;
}

/** From files alone. `Git.versionAt` also asks git, and passes over a stamp that is out of date. */
export function readVersion(directory: string): string | undefined {
  const declared = VERSION_FILES.map((name) => versionIn(readStatusText(path.join(directory, name))));
  return declared.find(Boolean) ?? readStamp(directory).version;
}

export function readStamp(directory: string): { commit?: string; version?: string } {
  const stamp = readStatusRecord(path.join(directory, 'install-stamp.json'));
  const versions = [stamp?.displayVersion, stamp?.baseVersion].map(asText);
  return {
    commit: asText(stamp?.commit),
    version: versions.find((version) => version !== PLACEHOLDER && /^\d+\.\d+/.test(version ?? '')),
  };
}
