import fs from 'node:fs';
import path from 'node:path';
import { orNothing } from '@/server/rules/errors';
import { asRecord } from '@/server/rules/text';
import { isDirectory, listNames } from '@/server/system/read-file';
import { parseConfigText } from './config';
import type { Home } from './home';
import type { Install } from './install';
import { DEFAULT_PROFILE, type Profile } from './profiles';
import { readStatusRecord, readStatusText, textOf } from './status-file';

/** A memory provider that Hermes can load. */
export interface Plugin {
  /** Its folder's name, which is what `memory.provider` must say. */
  name: string;
  directory: string;
  bundled: boolean;
  version?: string;
  /** The catalog entry that it was installed from, whose name can differ. */
  catalogName?: string;
  revision?: string;
}

const PROVIDER_MARK = /MemoryProvider|register_memory_provider/;
/** Files that only Hermes makes. A profile that memdesk made for another agent has neither. */
const HERMES_FILES = ['state.db', 'SOUL.md'];

export function pluginsPath(profile: Profile): string {
  return path.join(profile.path, 'plugins');
}

export function installMetadataPath(profile: Profile): string {
  return path.join(pluginsPath(profile), '.install-metadata.json');
}

/** In the order in which Hermes looks: bundled first. Providers installed as Python packages cannot be seen. */
export function listMemoryPlugins(profile: Profile, install: Install | undefined): Plugin[] {
  const metadata = readStatusRecord(installMetadataPath(profile));
  const bundled = install ? pluginFolders(path.join(install.directory, 'plugins', 'memory')) : [];
  const own = pluginFolders(pluginsPath(profile)).filter((directory) =>
    PROVIDER_MARK.test(readStatusText(path.join(directory, '__init__.py')) ?? ''),
  );
  return [...bundled, ...own].map((directory) => {
    const name = path.basename(directory);
    const record = own.includes(directory) ? asRecord(metadata?.[name]) : {};
    return {
      name,
      directory,
      bundled: bundled.includes(directory),
      version: textOf(readYamlQuietly(path.join(directory, 'plugin.yaml'))?.version),
      catalogName: textOf(asRecord(record.catalog).name),
      revision: textOf(record.revision),
    };
  });
}

export function findPlugin(plugins: readonly Plugin[], name: string): Plugin | undefined {
  return plugins.find((plugin) => plugin.name === name) ?? plugins.find((plugin) => plugin.catalogName === name);
}

export function isUsedByHermes(home: Home, profile: Profile, install: Install | undefined): boolean {
  if (HERMES_FILES.some((name) => fs.existsSync(path.join(profile.path, name)))) return true;
  // With --home, an install somewhere else may have nothing to do with this home.
  return profile.name === DEFAULT_PROFILE && install !== undefined && (install.mayChange || home.source !== 'flag');
}

export function readYamlQuietly(file: string): Record<string, unknown> | undefined {
  const text = readStatusText(file);
  return text === undefined ? undefined : orNothing(() => parseConfigText(text, file));
}

function pluginFolders(parent: string): string[] {
  return listNames(parent)
    .filter((name) => !/^[._]/.test(name))
    .map((name) => path.join(parent, name))
    .filter((directory) => isDirectory(directory) && fs.existsSync(path.join(directory, '__init__.py')));
}
