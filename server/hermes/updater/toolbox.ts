import path from 'node:path';
import type { Environment } from '@/server/system/environment';
import { runProcess, type RunOptions, type RunResult } from '@/server/system/run-process';
import type { Home } from '../home';
import { describeInstall, launcherEnvironment, type Install } from '../install';
import { activeProfileName, DEFAULT_PROFILE } from '../profiles';

export const MINUTES = 60_000;

/** Variables that would point git at another repository than the install's. */
const GIT_LOCATIONS = /^GIT_(DIR|WORK_TREE|INDEX_FILE|COMMON_DIR|OBJECT_DIRECTORY|ALTERNATE_OBJECT_DIRECTORIES)$/;

/** What it takes to run programs on an install. */
export interface Toolbox extends Pick<RunOptions, 'onLine' | 'onSpawn'> {
  home: Home;
  env: Environment;
  directory: string;
  secrets: readonly string[];
  /** Variables for git alone. */
  gitEnv?: Environment;
}

export interface ToolOptions {
  timeoutMs: number;
  env?: Environment;
  input?: string;
  /** Send the output to the log. Without it, the output is only for parsing. */
  logged?: boolean;
}

export function runTool(
  tools: Toolbox,
  command: string,
  args: readonly string[],
  options: ToolOptions,
): Promise<RunResult> {
  return runProcess(command, args, {
    cwd: tools.directory,
    env: { ...toolEnvironment(tools), ...options.env },
    timeoutMs: options.timeoutMs,
    input: options.input,
    secrets: tools.secrets,
    onLine: options.logged ? tools.onLine : undefined,
    onSpawn: options.logged ? tools.onSpawn : undefined,
  });
}

/** The install as it is at this moment: an update can change its generation, its Python and its launcher. */
export function currentInstall({ directory, home, env }: Toolbox): Install {
  return describeInstall(directory, home, env, true);
}

export function toolEnvironment({ home, env }: Pick<Toolbox, 'home' | 'env'>): Environment {
  const inherited = Object.entries(launcherEnvironment({ path: home.root }, env));
  return {
    ...Object.fromEntries(inherited.filter(([name]) => !GIT_LOCATIONS.test(name))),
    GIT_ASKPASS: '',
    SSH_ASKPASS_REQUIRE: 'never',
    GCM_INTERACTIVE: 'never',
    PIP_NO_INPUT: '1',
    PIP_DISABLE_PIP_VERSION_CHECK: '1',
    ...(home.source === 'demo' && { PIP_NO_INDEX: '1', UV_OFFLINE: '1' }),
  };
}

/** The arguments and variable that aim a launcher at one profile. At the root, it would follow active_profile. */
export function aimAtProfile(
  home: Home,
  profile: string,
  args: readonly string[],
): { args: string[]; env: Environment } {
  if (profile !== DEFAULT_PROFILE)
    return { args: [...args], env: { HERMES_HOME: path.join(home.root, 'profiles', profile) } };
  const followsAnother = activeProfileName({ ...home, pinnedProfile: undefined }) !== DEFAULT_PROFILE;
  return { args: followsAnother ? ['-p', DEFAULT_PROFILE, ...args] : [...args], env: { HERMES_HOME: home.root } };
}

export function runLauncher(
  tools: Toolbox,
  launcher: string,
  call: { profile: string; args: readonly string[] } & Pick<ToolOptions, 'timeoutMs' | 'env'>,
): Promise<RunResult> {
  const { args, env } = aimAtProfile(tools.home, call.profile, call.args);
  tools.onLine?.(`$ hermes ${call.args.join(' ')}${call.profile === DEFAULT_PROFILE ? '' : `  (${call.profile})`}`);
  return runTool(tools, launcher, args, { timeoutMs: call.timeoutMs, env: { ...env, ...call.env }, logged: true });
}
