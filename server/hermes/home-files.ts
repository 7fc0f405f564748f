import fs from 'node:fs';
import path from 'node:path';
import { FILE_KINDS, type FileKind } from '@/server/rules/install/update';
import { STORES, TARGETS, type Target } from '@/server/rules/targets';
import { listNames, statOf } from '@/server/system/read-file';
import type { Profile } from './profiles';

export const STATE_DB = 'state.db';
/** What a config migration may edit. */
export const MIGRATED_FILES = ['config.yaml', '.env', 'SOUL.md'];

/** A profile's own state: files, and folders that are taken whole. Pid files are left out, as they are stale at once. */
const STATE: Record<FileKind, string[]> = {
  memory: ['memories'],
  pending: ['pending'],
  config: [
    ...MIGRATED_FILES,
    ...['profile.yaml', 'active_profile', 'plugins/.install-metadata.json', 'channel_aliases.json'],
    ...['honcho.json', 'mem0.json', 'supermemory.json', 'supermemory/config.json', 'hindsight/config.json'],
  ],
  credentials: ['auth.json'],
  pairing: ['pairing', 'platforms/pairing', 'feishu_comment_pairing.json'],
  cron: ['cron/jobs.json', 'cron/executions.db'],
  conversations: [STATE_DB],
  other: [
    ...['channel_directory.json', 'gateway/discord_message_recovery.db', 'projects.db', 'response_store.db'],
    ...['memory_store.db', 'retaindb_queue.db', 'verification_evidence.db', 'kanban.db', 'kanban/boards'],
  ],
  skills: ['skills'],
};
const PASSED_OVER =
  /\.(lock|tmp|db-wal|db-shm|db-journal)$|\.before-restore-|^(workspaces|attachments|__pycache__|node_modules|\.git)$/;
/** A skill's lock files and attachments are its own. */
const PASSED_OVER_IN_SKILLS = /^(__pycache__|node_modules|\.?venv|\.git)$|\.before-restore-/;
const MAX_DEPTH = 12;

export interface HomeFile {
  /** Relative to the profile, with forward slashes. */
  path: string;
  /** Where it really is, when the config puts it somewhere that `path` cannot name. */
  source?: string;
  kind: FileKind;
  bytes: number;
}

export function totalBytes(files: readonly { bytes: number }[]): number {
  return files.reduce((sum, file) => sum + file.bytes, 0);
}

export function livePath(profile: Pick<Profile, 'path'>, file: Pick<HomeFile, 'path' | 'source'>): string {
  return path.resolve(profile.path, file.source ?? file.path);
}

export function kindOfFile(name: string): FileKind {
  const holds = (known: string) => name === known || name.startsWith(`${known}/`);
  return FILE_KINDS.find((kind) => STATE[kind].some(holds)) ?? 'other';
}

/** The files that make up a profile's state, and those under any further folders. */
export function listHomeFiles(profile: Profile, extraFolders: readonly string[] = []): HomeFile[] {
  const groups = Object.entries({ ...STATE, other: [...STATE.other, ...extraFolders] }) as [FileKind, string[]][];
  return groups.flatMap(([kind, names]) => names.flatMap((name) => walk(profile.path, name, kind, new Set())));
}

/** What a skill calls so may be anything, and is copied as it is. */
export function isDatabaseFile(name: string): boolean {
  return name.endsWith('.db') && kindOfFile(name) !== 'skills';
}

/** The store that a path names, if it is one of the two memory files. */
export function memoryTargetOf(name: string): Target | undefined {
  return TARGETS.find((target) => name === memoryFileName(target));
}

export function memoryFileName(target: Target): string {
  return `memories/${STORES[target].fileName}`;
}

/** Whether a path in a checkout is, or holds, some of a home's state. */
export function isHomeState(name: string): boolean {
  const top = name.split('/')[0];
  // Hermes's code has a folder of skills too.
  if (top === 'skills') return false;
  return top === 'profiles' || Object.values(STATE).some((names) => names.some((known) => known.split('/')[0] === top));
}

function walk(root: string, name: string, kind: FileKind, above: Set<string>): HomeFile[] {
  const file = path.join(root, name);
  const stats = statOf(file);
  if (stats?.isFile()) {
    const log = isDatabaseFile(name) ? (statOf(`${file}-wal`)?.size ?? 0) : 0;
    return [{ path: name, kind, bytes: stats.size + log }];
  }
  if (!stats?.isDirectory() || above.size > MAX_DEPTH || above.has(fs.realpathSync(file))) return [];
  const parents = new Set(above).add(fs.realpathSync(file));
  return listNames(file)
    .filter((child) => !(kind === 'skills' ? PASSED_OVER_IN_SKILLS : PASSED_OVER).test(child))
    .flatMap((child) => walk(root, `${name}/${child}`, kind, parents));
}
