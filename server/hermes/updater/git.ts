import path from 'node:path';
import { AppError } from '@/server/rules/errors';
import type { Environment } from '@/server/system/environment';
import { describeFailure, type RunResult } from '@/server/system/run-process';
import { readStamp, VERSION_FILES, versionIn } from '../install-version';
import { readStatusText } from '../status-file';
import type { Toolbox, ToolOptions } from './toolbox';

const SETTINGS = [
  'gc.auto=0',
  'maintenance.auto=false',
  'core.fsmonitor=false',
  'core.quotePath=false',
  'advice.detachedHead=false',
].flatMap((setting) => ['-c', setting]);
/** Files that Hermes leaves in its checkout, and that older releases do not ignore. */
const HOUSEKEEPING =
  /(^|\/)__pycache__\/|^\.(update-incomplete|lazy-refresh-incomplete|install_method|hermes-update-in-progress|bytecode-fingerprint)$/;
/** Leaves out the older tags that are dates, such as v2026.8.3. */
const RELEASE_TAGS = ['--match=v[0-9]*', '--exclude=v[0-9][0-9][0-9][0-9].*'];

export interface Head {
  commit: string;
  /** Absent when HEAD is detached. */
  branch?: string;
}

export interface Change {
  path: string;
  untracked: boolean;
}

/** Runs git in an install's checkout, and answers questions about it. */
export class Git {
  constructor(
    readonly tools: Toolbox,
    private readonly env: Environment = {},
  ) {}

  withEnv(env: Environment): Git {
    return new Git(this.tools, { ...this.env, ...env });
  }

  attempt(args: readonly string[], options: Omit<ToolOptions, 'env'> = {}): Promise<RunResult> {
    if (options.logged) this.tools.log(`$ git ${args.join(' ')}`);
    const env = {
      LC_ALL: 'C',
      // `git status` would otherwise rewrite the index.
      GIT_OPTIONAL_LOCKS: '0',
      GIT_LITERAL_PATHSPECS: '1',
      // A damaged .git must not send git on to a repository further up, such as the user's dotfiles.
      GIT_CEILING_DIRECTORIES: path.dirname(this.tools.directory),
      ...this.env,
    };
    return this.tools.run('git', [...SETTINGS, ...args], { minutes: 10, ...options, env });
  }

  /** Git's output, without its last newline. */
  async run(args: readonly string[], options?: Omit<ToolOptions, 'env'>): Promise<string> {
    const result = await this.attempt(args, options);
    if (result.ok) return result.stdout.replace(/\n$/, '');
    const path = this.tools.directory;
    if (result.lines.some((line) => line.includes('No space left on device')))
      throw new AppError('disk_full', `The disk that holds ${path} is full. Free some space and try again.`, { path });
    const reason = result.spawnError === 'ENOENT' ? 'git is not on PATH' : describeFailure(result);
    const command = `git ${args[0]}`;
    throw new AppError('git_failed', `"${command}" failed in ${path}: ${reason}.`, { command, path, reason });
  }

  /** Git's output, or undefined where failing is an answer. */
  async ask(...args: string[]): Promise<string | undefined> {
    const result = await this.attempt(args);
    return result.ok ? result.stdout.replace(/\n$/, '') : undefined;
  }

  /** The rows that a command prints with `-z`. */
  async list(command: string, ...args: string[]): Promise<string[]> {
    return (await this.run([command, '-z', ...args])).split('\0').filter(Boolean);
  }

  /** A file or folder inside the repository's .git, wherever that is. */
  async pathOf(name: string): Promise<string> {
    return path.resolve(this.tools.directory, await this.run(['rev-parse', '--git-path', name]));
  }

  resolve(name: string): Promise<string | undefined> {
    return this.ask('rev-parse', '--verify', '--quiet', `${name}^{commit}`);
  }

  async head(): Promise<Head> {
    const [commit = '', ref = ''] = splitLines(await this.run(['rev-parse', 'HEAD', '--symbolic-full-name', 'HEAD']));
    return { commit, branch: /^refs\/heads\/(.+)/.exec(ref)?.[1] };
  }

  /** Uncommitted changes. An untracked folder is one entry, unless `everyFile` is set. */
  async changes(everyFile = false): Promise<Change[]> {
    const untracked = `--untracked-files=${everyFile ? 'all' : 'normal'}`;
    return (await this.list('status', '--porcelain', '--no-renames', '--ignore-submodules=all', untracked))
      .map((row) => ({ path: row.slice(3), untracked: row.startsWith('??') }))
      .filter((change) => !(change.untracked && HOUSEKEEPING.test(change.path)));
  }

  async count(range: readonly string[]): Promise<number> {
    return Number(await this.run(['rev-list', '--count', ...range, '--']));
  }

  async isAncestor(commit: string, of: string): Promise<boolean> {
    return (await this.attempt(['merge-base', '--is-ancestor', commit, of])).ok;
  }

  /** `current`: `head` has all of the target. `unknown`: a shallow clone has too little history to tell. */
  async relate(head: string, target: string): Promise<'current' | 'behind' | 'diverged' | 'unrelated' | 'unknown'> {
    const base = await this.ask('merge-base', head, target);
    if (base === target) return 'current';
    if (base !== undefined) return base === head ? 'behind' : 'diverged';
    return (await this.cuts()).length > 0 ? 'unknown' : 'unrelated';
  }

  /** The commits at which the history is cut off. Hermes's installer clones with depth 1. Empty for a whole clone. */
  async cuts(): Promise<string[]> {
    return splitLines(readStatusText(await this.pathOf('shallow')));
  }

  /** In a shallow clone, git cannot tell the remote's older commits from the user's own. These are the remote's. */
  async fetched(): Promise<string[]> {
    const cuts = await this.cuts();
    if (cuts.length === 0) return [];
    const earlierTips = await this.ask('rev-list', '--walk-reflogs', '--remotes=origin', '--');
    return [...new Set([...cuts, ...splitLines(earlierTips)])];
  }

  /** The range of the commits behind `tip` that neither the remote nor `other` has. */
  async localOnly(tip: string, other: string): Promise<string[]> {
    return [tip, '--not', other, ...(await this.fetched()), '--remotes=origin', '--tags=v*'];
  }

  /** From the source, the tag that named it, the install stamp or the nearest tag. "0.22.0+5" is five commits past one. */
  async versionAt(commit: string, ref = ''): Promise<string | undefined> {
    for (const name of VERSION_FILES) {
      const declared = versionIn(await this.ask('cat-file', 'blob', `${commit}:${name}`));
      if (declared) return declared;
    }
    const stamp = readStamp(this.tools.directory);
    const named = /^refs\/tags\/v(.+)/.exec(ref)?.[1] ?? (stamp.commit === commit ? stamp.version : undefined);
    if (named) return named;
    const described = await this.ask('describe', '--tags', ...RELEASE_TAGS, commit);
    return described?.slice(1).replace(/-(\d+)-g[0-9a-f]+$/, '+$1');
  }

  /** Keeps a restore point's commit from git's garbage collection. Hermes expires only refs of its own. */
  async pin(pointId: string, commit: string): Promise<void> {
    await this.run(['update-ref', `refs/memdesk/${pointId}`, commit]);
  }

  async unpin(pointId: string): Promise<void> {
    await this.attempt(['update-ref', '-d', `refs/memdesk/${pointId}`]);
  }
}

export function splitLines(text = ''): string[] {
  return text.split('\n').filter(Boolean);
}
