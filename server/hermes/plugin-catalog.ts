import path from 'node:path';
import { asList, asRecord, isRecord } from '@/server/rules/text';
import { isDirectory, listNames, statOf } from '@/server/system/read-file';
import type { Install } from './install';
import { readJsonFile } from './json-file';
import { readYamlQuietly } from './plugins';
import type { Profile } from './profiles';
import { textOf } from './status-file';

export interface CatalogEntry {
  name: string;
  repo: string;
  sha: string;
  subdir?: string;
  version?: string;
  title?: string;
  category?: string;
  tier?: string;
  maintainer?: string;
  description: string;
  /** The part of the description that says what leaves the machine. */
  disclosure?: string;
  knownIssues: string[];
  requiresEnv: string[];
}

export interface Catalog {
  /** The file or folder that the entries come from. Absent when there is no catalog. */
  path?: string;
  updatedAt?: string;
  entries: CatalogEntry[];
  /** Blocked names and repositories, from either copy. */
  removed: { name?: string; repo?: string; reason: string }[];
  /** Files and entries that could not be used. */
  skipped: string[];
}

interface Copy {
  path: string;
  modifiedMs: number;
  /** By a label to report it under. */
  entries: (readonly [string, unknown])[];
  removed: unknown;
}

const PLUGIN_NAME = /^[a-z0-9_][a-z0-9_-]{0,63}$/;
const DISCLOSURE = /(?:^[#*_ ]*Disclosures?[*_ ]*$|\bDisclosures?(?: \([^)\n]*\))?[*_]* ?[:.—–-][*_]*)/im;
const REMOVED_FILE = 'removed.yaml';
const MAX_CACHE_BYTES = 32 * 1024 * 1024;

export function catalogCachePath(profile: Profile): string {
  return path.join(profile.path, 'cache', 'plugin-catalog.json');
}

/** The newer of Hermes's cached catalog and its checkout's. It is never fetched: Hermes refreshes its own cache. */
export function readCatalog(profile: Profile, install: Install | undefined): Catalog {
  const skipped: string[] = [];
  const copies = [readCache(profile, skipped), install && readCheckout(install)].flatMap((copy) => copy ?? []);
  const [newest] = copies.filter(({ entries }) => entries.length > 0).sort((a, b) => b.modifiedMs - a.modifiedMs);
  const entries = (newest?.entries ?? []).flatMap(([label, raw]) => {
    const entry = parseEntry(raw);
    if (!entry) skipped.push(label);
    return entry ?? [];
  });
  const removed = copies
    .flatMap((copy) => asList(copy.removed).filter(isRecord))
    .map(({ name, repo, reason }) => ({ name: textOf(name), repo: textOf(repo), reason: textOf(reason) ?? '' }));
  const updatedAt = newest && new Date(newest.modifiedMs).toISOString();
  return { path: newest?.path, updatedAt, entries, removed, skipped };
}

/** Why a plugin was taken out of the catalog, if it was. */
export function removalOf({ entries, removed }: Catalog, name: string): string | undefined {
  const plain = (repo?: string) => repo?.toLowerCase().replace(/(\.git)?\/*$/, '');
  const repo = plain(entries.find((entry) => entry.name === name)?.repo);
  return removed.find((item) => item.name === name || (repo !== undefined && plain(item.repo) === repo))?.reason;
}

export function parseEntry(raw: unknown): CatalogEntry | undefined {
  if (!isRecord(raw)) return undefined;
  const [name = '', repo = '', sha = '', description = ''] = [raw.name, raw.repo, raw.sha, raw.description].map(textOf);
  if (!PLUGIN_NAME.test(name) || !repo.startsWith('https://') || !/^[0-9a-f]{40}$/i.test(sha)) return undefined;
  const required = asList(asRecord(raw.capabilities).requires_env);
  return {
    name,
    repo,
    sha: sha.toLowerCase(),
    subdir: textOf(raw.subdir),
    version: textOf(raw.version),
    title: textOf(raw.title),
    category: textOf(raw.category),
    tier: textOf(raw.tier),
    maintainer: textOf(raw.maintainer),
    description: description.trim(),
    disclosure: disclosureIn(description),
    knownIssues: asList(raw.known_issues).flatMap((issue) => textOf(issue) ?? []),
    requiresEnv: required.flatMap((item) => textOf(isRecord(item) ? item.name : item) ?? []),
  };
}

/** From a "Disclosure" heading or label up to the next Markdown heading. */
function disclosureIn(description: string): string | undefined {
  const label = DISCLOSURE.exec(description);
  if (!label) return undefined;
  const [section = ''] = description.slice(label.index + label[0].length).split(/^#{1,6} /m);
  return section.trim() || undefined;
}

function readCache(profile: Profile, skipped: string[]): Copy | undefined {
  const file = catalogCachePath(profile);
  try {
    const data = readJsonFile(file, MAX_CACHE_BYTES);
    if (!data) return undefined;
    const entries = asList(data.entries ?? data.plugins).map((raw, at) => [`${file} #${at + 1}`, raw] as const);
    return { path: file, modifiedMs: statOf(file)?.mtimeMs ?? 0, entries, removed: data.removed };
  } catch {
    skipped.push(file);
    return undefined;
  }
}

function readCheckout(install: Install): Copy | undefined {
  const folder = path.join(install.directory, 'plugin-catalog');
  if (!isDirectory(folder)) return undefined;
  const files = listNames(folder)
    .filter((name) => name.endsWith('.yaml') && name !== REMOVED_FILE)
    .map((name) => path.join(folder, name));
  return {
    path: folder,
    modifiedMs: files.reduce((newest, file) => Math.max(newest, statOf(file)?.mtimeMs ?? 0), 0),
    entries: files.map((file) => [file, readYamlQuietly(file)]),
    removed: readYamlQuietly(path.join(folder, REMOVED_FILE))?.removed,
  };
}
