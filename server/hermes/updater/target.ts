import { AppError } from '@/server/rules/errors';
import { assertBranchName } from '@/server/rules/install/update';
import { maskSecrets } from '@/server/rules/mask-secrets';
import { describeFailure, type RunResult } from '@/server/system/run-process';
import { readConfig } from '../config';
import { installKey } from '../install-launcher';
import { DEFAULT_PROFILE, resolveProfile } from '../profiles';
import { asText } from '../status-file';
import type { Git } from './git';

const OFFICIAL_REMOTE = /github\.com[:/]NousResearch\/hermes-agent(\.git)?\/?$/i;
/** Three digits at most, which leaves out the older tags that are dates, such as v2026.8.3. */
const RELEASE_TAG = /^refs\/tags\/v(\d{1,3})\.(\d+)\.(\d+)(?:([-+])canary\.([\dTZ]+))?$/;
const LOGIN_NEEDED =
  /could not read (Username|Password)|terminal prompts disabled|Authentication failed|Permission denied \(|Host key verification/i;

/** Where an update leads. */
export interface Target {
  kind: 'branch' | 'channel';
  /** "main", or a channel such as "stable". */
  name: string;
  /** The remote's name for it, such as "refs/tags/v0.23.0". */
  ref: string;
  commit: string;
}

/** The branch that was asked for, or else what the install follows. Asks the remote, and changes nothing. */
export async function findTarget(git: Git, branch: string | undefined): Promise<Target> {
  if (branch !== undefined) assertBranchName(branch);
  const channel = branch === undefined ? await readChannel(git) : undefined;
  if (channel !== undefined) {
    const release = newestRelease(await listRemoteRefs(git, 'refs/tags/v*'), channel);
    if (release) return { kind: 'channel', name: channel, ...release };
  }
  const name = branch ?? 'main';
  const ref = `refs/heads/${name}`;
  const commit = (await listRemoteRefs(git, ref)).get(ref);
  if (commit) return { kind: 'branch', name, ref, commit };
  throw new AppError('branch_not_found', `The remote has no branch '${name}'. Check its spelling.`, { branch: name });
}

/** The release channel that the install follows, or undefined when it follows main. */
async function readChannel(git: Git): Promise<string | undefined> {
  const { tools } = git;
  if (tools.install().generation !== 'pm') return undefined;
  const config = readConfig(resolveProfile(tools.home, DEFAULT_PROFILE), tools.env);
  const saved = asText(config.get(`update.installs.${installKey(tools.directory)}.channel`));
  if (saved) return saved === 'main' ? undefined : saved;
  return OFFICIAL_REMOTE.test((await readRemote(git)) ?? '') ? 'stable' : undefined;
}

export async function remoteError(git: Git, result: RunResult): Promise<AppError> {
  const remote = (await readRemote(git)) ?? 'origin';
  const path = git.tools.directory;
  if (result.lines.some((line) => LOGIN_NEEDED.test(line))) {
    const message =
      `${remote} asks for credentials, and memdesk cannot answer a prompt. ` +
      `Run "git fetch" in ${path} and store them, then try again.`;
    return new AppError('remote_needs_login', message, { remote, path });
  }
  const reason = result.lines.find((line) => /^(fatal|ssh|error):/.test(line)) ?? describeFailure(result);
  const message = `Could not reach the remote ${remote} (${reason}). Check the network or proxy, and try again.`;
  return new AppError('remote_unreachable', message, { remote, reason });
}

async function readRemote(git: Git): Promise<string | undefined> {
  const url = await git.ask('config', '--get', 'remote.origin.url');
  return url && maskSecrets(url, git.tools.secrets);
}

async function listRemoteRefs(git: Git, pattern: string): Promise<Map<string, string>> {
  const result = await git.attempt(['ls-remote', 'origin', pattern], { minutes: 1 });
  if (!result.ok) throw await remoteError(git, result);
  const rows = result.stdout.matchAll(/^([0-9a-f]{40,64})\t(\S+)$/gm);
  // An annotated tag is followed by the commit that it names, which then takes its place.
  return new Map(Array.from(rows, ([, commit = '', ref = '']) => [ref.replace(/\^\{\}$/, ''), commit]));
}

function newestRelease(refs: Map<string, string>, channel: string): Pick<Target, 'ref' | 'commit'> | undefined {
  const releases = [...refs].flatMap(([ref, commit]) => {
    const [, major, minor, patch, sign, canary] = RELEASE_TAG.exec(ref) ?? [];
    if (major === undefined || (canary !== undefined && channel !== 'canary')) return [];
    // "-canary" leads up to its release, and "+canary" is built on it.
    const stage = sign === '-' ? 0 : sign === '+' ? 2 : 1;
    return [{ ref, commit, order: `${major}.${minor}.${patch}.${stage}.${canary ?? ''}` }];
  });
  const newest = releases.sort((a, b) => a.order.localeCompare(b.order, 'en', { numeric: true })).at(-1);
  return newest && { ref: newest.ref, commit: newest.commit };
}
