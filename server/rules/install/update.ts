import { AppError, ERROR_STATUS, type Problem } from '../errors';
import { truncate } from '../text';

export const DRIVERS = ['hermes', 'git'] as const;
export const OUTCOMES = ['updated', 'up_to_date', 'refused', 'rolled_back', 'failed'] as const;
export const UPDATE_STEPS = ['restore_point', 'code', 'syntax', 'dependencies', 'config', 'restart'] as const;
export const ROLLBACK_STEPS = ['save', 'stop', 'code', 'dependencies', 'files', 'restart'] as const;
export const STEP_STATUSES = ['pending', 'running', 'ok', 'warning', 'skipped', 'failed'] as const;
export const POINT_KINDS = ['manual', 'update', 'rollback', 'migration', 'restore'] as const;
export const POINT_HEALTH = ['good', 'broken', 'unchecked'] as const;
export const FILE_KINDS = [
  'memory',
  'pending',
  'config',
  'credentials',
  'pairing',
  'cron',
  'conversations',
  'other',
  'skills',
] as const;

export type Driver = (typeof DRIVERS)[number];
export type Outcome = (typeof OUTCOMES)[number];
export type StepName = (typeof UPDATE_STEPS)[number] | (typeof ROLLBACK_STEPS)[number];
export type PointKind = (typeof POINT_KINDS)[number];
export type FileKind = (typeof FILE_KINDS)[number];

export const STEP_TITLES: Record<StepName, string> = {
  restore_point: 'Restore point',
  code: 'Code',
  syntax: 'Syntax check',
  dependencies: 'Dependencies',
  config: 'Config migration',
  restart: 'Restart gateways',
  save: 'Save what will be overwritten',
  stop: 'Stop gateways',
  files: 'Config and data',
};

const NAMED_AT_MOST = 20;
/** A longer list is folded, so that it cannot bury a warning. */
export const UNFOLDED_UP_TO = 8;

/** The demo's remote has a release on this branch that cannot start. */
export const DEMO_BROKEN_BRANCH = 'broken';

/** For a problem that came before any change: `refused` where the cause is the owner's to put right. */
export function outcomeOfProblem({ code }: Problem): Outcome {
  return ERROR_STATUS[code] < 500 || code === 'not_enough_space' ? 'refused' : 'failed';
}

/** What must be typed to uninstall. */
export function uninstallPhrase(full: boolean): string {
  return full ? 'delete everything' : 'uninstall';
}

/** The first few of a list of files or keys. */
export function nameSome(names: readonly string[]): string {
  const more = names.length > NAMED_AT_MOST ? ` (+${names.length - NAMED_AT_MOST})` : '';
  return names.slice(0, NAMED_AT_MOST).join(', ') + more;
}

export function shortCommit(commit: string | null | undefined): string {
  return commit?.slice(0, 8) ?? '';
}

/** "0.20.3 (1a2b3c4d)", or as much of it as is known. */
export function releaseLabel(version: string | null | undefined, commit: string | null | undefined): string {
  return version && commit ? `${version} (${shortCommit(commit)})` : (version ?? shortCommit(commit));
}

/** Git's rules for a branch name, less whatever could be read as an option or a refspec. */
export function isBranchName(name: string): boolean {
  if (name.length > 200 || ['HEAD', '@'].includes(name) || name.startsWith('refs/')) return false;
  if (/^[-+]|[\p{C}\p{Z}~^:?*[\\]|\.\.|@\{|\.$/u.test(name)) return false;
  return name.split('/').every((part) => part !== '' && !part.startsWith('.') && !part.endsWith('.lock'));
}

export function assertBranchName(name: string): void {
  if (isBranchName(name)) return;
  const branch = truncate(name, 80);
  const message = `'${branch}' is not a branch name. Give one such as "main", with no spaces and no leading "-".`;
  throw new AppError('invalid_branch', message, { branch });
}
