import fs from 'node:fs';
import path from 'node:path';
import type { Environment } from '@/server/system/environment';
import { runProcess, type RunOptions, type RunResult } from '@/server/system/run-process';
import { describeInstall, launcherEnvironment, type Install, type HomeAndEnv } from '../install';
import { activeProfileName, DEFAULT_PROFILE } from '../profiles';
import { collectSecrets } from '../secrets';
import { Git } from './git';

/** Variables that would point git at another repository than the install's. */
const GIT_LOCATIONS = /^GIT_(DIR|WORK_TREE|INDEX_FILE|COMMON_DIR|OBJECT_DIRECTORY|ALTERNATE_OBJECT_DIRECTORIES)$/;

export interface ToolOptions extends Pick<RunOptions, 'input' | 'onLine'> {
  /** The time-out. Default: 1. */
  minutes?: number;
  env?: Environment;
  /** Send the output to the log. Without it, the output is only for parsing. */
  logged?: boolean;
}

/** Runs programs on an install. */
export class Toolbox {
  readonly home;
  readonly env;
  readonly secrets: readonly string[];
  readonly git = new Git(this);

  constructor(
    { home, env }: HomeAndEnv,
    readonly directory: string,
    readonly log: (line: string) => void = () => undefined,
    private readonly onSpawn?: RunOptions['onSpawn'],
  ) {
    this.home = home;
    this.env = env;
    this.secrets = collectSecrets(home, env);
  }

  /** The install as it is at this moment: an update can change its generation, its Python and its launcher. */
  install(): Install {
    return describeInstall(this, this.directory);
  }

  at(...names: string[]): string {
    return path.join(this.directory, ...names);
  }

  has(name: string): boolean {
    return fs.existsSync(this.at(name));
  }

  run(command: string, args: readonly string[], { minutes = 1, env, logged, ...options }: ToolOptions = {}) {
    return runProcess(command, args, {
      cwd: this.directory,
      env: this.environment(env),
      timeoutMs: minutes * 60_000,
      secrets: this.secrets,
      ...(logged && { onLine: this.log, onSpawn: this.onSpawn }),
      ...options,
    });
  }

  runHermes(launcher: string, profile: string, args: readonly string[], options: ToolOptions): Promise<RunResult> {
    const call = this.aimAt(profile, args);
    this.log(`$ hermes ${args.join(' ')}${profile === DEFAULT_PROFILE ? '' : `  (${profile})`}`);
    return this.run(launcher, call.args, { ...options, env: { ...call.env, ...options.env }, logged: true });
  }

  /** The arguments and variable that aim a launcher at one profile. At the root, it would follow active_profile. */
  aimAt(profile: string, args: readonly string[]): { args: readonly string[]; env: Environment } {
    const { root } = this.home;
    if (profile !== DEFAULT_PROFILE) return { args, env: { HERMES_HOME: path.join(root, 'profiles', profile) } };
    const followsAnother = activeProfileName({ ...this.home, pinnedProfile: undefined }) !== DEFAULT_PROFILE;
    return { args: followsAnother ? ['-p', DEFAULT_PROFILE, ...args] : args, env: { HERMES_HOME: root } };
  }

  environment(added?: Environment): Environment {
    const inherited = Object.entries(launcherEnvironment({ path: this.home.root }, this.env));
    return {
      ...Object.fromEntries(inherited.filter(([name]) => !GIT_LOCATIONS.test(name))),
      GIT_ASKPASS: '',
      SSH_ASKPASS_REQUIRE: 'never',
      GCM_INTERACTIVE: 'never',
      PIP_NO_INPUT: '1',
      PIP_DISABLE_PIP_VERSION_CHECK: '1',
      ...(this.home.source === 'demo' && { PIP_NO_INDEX: '1', UV_OFFLINE: '1' }),
      ...added,
    };
  }
}

/** Where our Python scripts print their answer, after whatever Hermes's code has printed. */
export function lastLine({ stdout }: RunResult): string {
  return stdout.trimEnd().split('\n').at(-1) ?? '';
}
