import path from 'node:path';
import { findLauncher, launcherEnvironment } from '@/server/hermes/install';
import { findPlugin, pluginsPath } from '@/server/hermes/plugins';
import { resolveProfile, type Profile } from '@/server/hermes/profiles';
import { collectSecrets } from '@/server/hermes/secrets';
import { AppError, fromProblem, hasCode } from '@/server/rules/errors';
import { withLock } from '@/server/system/lock';
import { describeFailure, runProcess, type RunOptions } from '@/server/system/run-process';
import { ensureDirectory } from '@/server/system/write-file';
import type { Context } from '../../context';
import { writeConfigValues } from '../../settings/write-config';
import { activateProvider } from '../activate-provider';
import { PROVIDER_KEY, surveyProfile } from '../active-provider';
import { planInstall } from './plan-install';
import type { InstallInput, InstallPlan, InstallResult } from './schemas';

type Watcher = Pick<RunOptions, 'onLine' | 'onSpawn'>;

/** Hermes allows its dependency step half an hour. */
const TIMEOUT_MS = 35 * 60_000;

export function needsHermes({ state }: InstallPlan, { force }: Pick<InstallInput, 'force'>): boolean {
  return state === 'absent' || (state === 'installed' && force);
}

/** The plan, if it can go ahead as it was shown. */
export function checkedPlan(ctx: Context, input: InstallInput): InstallPlan {
  const plan = planInstall(ctx, input);
  if (input.activate && plan.replaces && input.replaces !== undefined && input.replaces !== plan.replaces) {
    const message = `The active provider has changed to '${plan.replaces}', so nothing was installed. Look again before you replace it.`;
    throw new AppError('plugin_provider_changed', message, { provider: plan.replaces });
  }
  if (!needsHermes(plan, input)) return plan;
  if (plan.blocker) throw fromProblem(plan.blocker);
  if (input.sha !== undefined && input.sha !== plan.entry?.sha) {
    const message = `The catalog's entry for '${plan.name}' has changed since it was shown. Read it again, then install.`;
    throw new AppError('plugin_pin_changed', message, { name: plan.name });
  }
  return plan;
}

/** Installs through Hermes, which scans the code and adds its dependencies, and then believes only the files. */
export async function installPlugin(ctx: Context, input: InstallInput, watcher: Watcher = {}): Promise<InstallResult> {
  const profile = resolveProfile(ctx.home, input.profile);
  const plan = checkedPlan(ctx, input);
  const runs = needsHermes(plan, input);
  const install = () => runInstaller(ctx, profile, input, watcher);
  if (runs) await exclusively(ctx, () => keepingProvider(ctx, profile, plan, install));

  const plugin = findPlugin(surveyProfile(ctx, profile).plugins, plan.name);
  if (!plugin) {
    const message = `Hermes reported success, but ${pluginsPath(profile)} holds no memory provider '${plan.name}'. Read its output.`;
    throw new AppError('plugin_not_verified', message, { name: plan.name, path: pluginsPath(profile) });
  }
  const activation = input.activate && (await activateProvider(ctx, { profile: profile.name, provider: plugin.name }));
  const active = surveyProfile(ctx, profile).active === plugin.name;
  const unchanged = plugin.bundled ? 'bundled' : 'already_installed';
  return {
    name: plugin.name,
    outcome: runs ? 'installed' : unchanged,
    directory: plugin.directory,
    version: plugin.version,
    revision: plugin.revision,
    atPin: plugin.revision !== undefined && plugin.revision === plan.entry?.sha,
    active,
    replaced: active ? plan.replaces : undefined,
    restartNeeded: (runs && active) || (activation && activation.restartNeeded),
  };
}

export function installRunning(): AppError {
  return new AppError('plugin_install_running', 'Another plugin is being installed. Wait for it to finish.');
}

/** Hermes's installer can switch the provider itself, even when it fails. Only a verified install that was asked to may. */
async function keepingProvider(ctx: Context, profile: Profile, plan: InstallPlan, install: () => Promise<void>) {
  const before = surveyProfile(ctx, profile).active;
  try {
    await install();
  } finally {
    const { active, plugins } = surveyProfile(ctx, profile);
    // A switch to any other provider is the user's own, made meanwhile.
    const switched =
      active !== before && active !== undefined && [plan.name, findPlugin(plugins, plan.name)?.name].includes(active);
    if (switched) await writeConfigValues(ctx, profile, { [PROVIDER_KEY]: before ?? '' });
  }
}

async function runInstaller(ctx: Context, profile: Profile, input: InstallInput, watcher: Watcher) {
  const { name, activate, force } = input;
  const flags = [activate ? '--enable' : '--no-enable', '--yes-deps', ...(force ? ['--force'] : [])];
  const args = ['-p', profile.name, 'plugins', 'install', name, ...flags];
  watcher.onLine?.(`$ hermes ${args.join(' ')}`);
  const result = await runProcess(findLauncher(ctx.home, ctx.env) ?? '', args, {
    ...watcher,
    cwd: profile.path,
    env: launcherEnvironment(profile, ctx.env),
    secrets: collectSecrets(ctx.home, ctx.env),
    timeoutMs: TIMEOUT_MS,
  });
  if (result.ok) return;
  const reason = describeFailure(result);
  throw new AppError('plugin_install_failed', `Hermes could not install '${name}': ${reason}.`, { name, reason });
}

/** All profiles share one Python environment, so only one install runs at a time. */
async function exclusively(ctx: Context, work: () => Promise<void>): Promise<void> {
  ensureDirectory(ctx.dataDirectory);
  await withLock(path.join(ctx.dataDirectory, 'plugin-install.lock'), work, 0).catch((error: unknown) => {
    throw hasCode(error, 'lock_timeout') ? installRunning() : error;
  });
}
