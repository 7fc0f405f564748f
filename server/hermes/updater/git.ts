import path from 'node:path';
import { AppError } from '@/server/rules/errors';
import { describeFailure, type RunResult } from '@/server/system/run-process';
import { MINUTES, runTool, type Toolbox, type ToolOptions } from './toolbox';

const SETTINGS = [
  'gc.auto=0',
  'maintenance.auto=false',
  'core.fsmonitor=false',
  'core.quotePath=false',
  'advice.detachedHead=false',
];
/** Files that Hermes leaves in its checkout, and that older releases do not ignore. */
const HOUSEKEEPING =
  /(^|\/)__pycache__\/|^\.(update-incomplete|lazy-refresh-incomplete|install_method|hermes-update-in-progress|bytecode-fingerprint)$/;

export interface Head {
  commit: string;
  /** Absent when HEAD is detached. */
  branch?: string;
}

export interface Change {
  path: string;
  untracked: boolean;
}

export function tryGit(
  tools: Toolbox,
  args: readonly string[],
  options: Partial<ToolOptions> = {},
): Promise<RunResult> {
  if (options.logged) tools.onLine?.(`$ git ${args.join(' ')}`);
  const env = {
    LC_ALL: 'C',
    // `git status` would otherwise rewrite the index.
    GIT_OPTIONAL_LOCKS: '0',
    GIT_LITERAL_PATHSPECS: '1',
    // A damaged .git must not send git on to a repository further up, such as the user's dotfiles.
    GIT_CEILING_DIRECTORIES: path.dirname(tools.directory),
    ...tools.gitEnv,
    ...options.env,
  };
  const settings = SETTINGS.flatMap((setting) => ['-c', setting]);
  return runTool(tools, 'git', [...settings, ...args], { timeoutMs: 10 * MINUTES, ...options, env });
}

/** Git's output, without its last newline. */
export async function git(tools: Toolbox, args: readonly string[], options?: Partial<ToolOptions>): Promise<string> {
  const result = await tryGit(tools, args, options);
  if (result.ok) return result.stdout.replace(/\n$/, '');
  const { directory } = tools;
  if (result.lines.some((line) => line.includes('No space left on device'))) {
    throw new AppError('disk_full', `The disk that holds ${directory} is full. Free some space and try again.`, {
      path: directory,
    });
  }
  const reason = result.spawnError === 'ENOENT' ? 'git is not on PATH' : describeFailure(result);
  const command = `git ${args[0]}`;
  throw new AppError('git_failed', `"${command}" failed in ${directory}: ${reason}.`, {
    command,
    path: directory,
    reason,
  });
}

/** Git's output, or undefined where failing is an answer. */
export async function askGit(tools: Toolbox, args: readonly string[]): Promise<string | undefined> {
  const result = await tryGit(tools, args);
  return result.ok ? result.stdout.replace(/\n$/, '') : undefined;
}

export function resolveCommit(tools: Toolbox, name: string): Promise<string | undefined> {
  return askGit(tools, ['rev-parse', '--verify', '--quiet', `${name}^{commit}`]);
}

export async function readHead(tools: Toolbox): Promise<Head> {
  const [commit = '', ref = ''] = (await git(tools, ['rev-parse', 'HEAD', '--symbolic-full-name', 'HEAD'])).split('\n');
  return { commit, branch: /^refs\/heads\/(.+)/.exec(ref)?.[1] };
}

/** Uncommitted changes. An untracked folder is one entry, unless `everyFile` is set. */
export async function listChanges(tools: Toolbox, everyFile = false): Promise<Change[]> {
  const untracked = `--untracked-files=${everyFile ? 'all' : 'normal'}`;
  const output = await git(tools, [
    'status',
    '--porcelain',
    '-z',
    '--no-renames',
    '--ignore-submodules=all',
    untracked,
  ]);
  return splitNames(output)
    .map((row) => ({ path: row.slice(3), untracked: row.startsWith('??') }))
    .filter((change) => !(change.untracked && HOUSEKEEPING.test(change.path)));
}

/** A file or folder inside the repository's .git, wherever that is. */
export async function gitPath(tools: Toolbox, name: string): Promise<string> {
  return path.resolve(tools.directory, await git(tools, ['rev-parse', '--git-path', name]));
}

export function splitNames(output: string): string[] {
  return output.split('\0').filter(Boolean);
}
