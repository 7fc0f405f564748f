import path from 'node:path';
import { listActiveSessions } from '@/server/hermes/active-sessions';
import { readConfig } from '@/server/hermes/config';
import { listGateways } from '@/server/hermes/gateway';
import { isHomeState } from '@/server/hermes/home-files';
import { findInstall, installNotNamed, requireInstall, type Install } from '@/server/hermes/install';
import { installKey } from '@/server/hermes/install-launcher';
import { detectMethod, UPDATE_COMMANDS, type InstallMethod } from '@/server/hermes/install-method';
import { DEFAULT_PROFILE, listProfiles, resolveProfile } from '@/server/hermes/profiles';
import { listChanges, readHead, type Change } from '@/server/hermes/updater/git';
import { compareWithTarget } from '@/server/hermes/updater/incoming';
import { assertNoMarker } from '@/server/hermes/updater/marker';
import { findInstaller, hasIncompleteMarker } from '@/server/hermes/updater/packages';
import { findTarget } from '@/server/hermes/updater/target';
import type { Toolbox } from '@/server/hermes/updater/toolbox';
import { readVersionAt } from '@/server/hermes/updater/version-at';
import { AppError, fromProblem, toProblem } from '@/server/rules/errors';
import { nameSome, type Driver } from '@/server/rules/install/update';
import { notice, type Notice } from '@/server/rules/install/update-notices';
import { formatBytes } from '@/server/rules/limits';
import { freeBytes } from '@/server/system/disk';
import type { Context } from '../../context';
import { prepareDemoInstall } from '../demo/prepare-demo';
import { openToolbox } from '../open-toolbox';
import { assertRoomForPoint, estimatePoint, notEnoughSpace } from '../restore-points/take-point';
import { assertIdle, loadRuns } from '../runs';
import type { Preflight, UpdateInput } from './schemas';

const MIB = 1024 * 1024;
const MIN_INSTALL_SPACE = 64 * MIB;
const LOW_INSTALL_SPACE = 1024 * MIB;

/** What an update would do, and what stands in its way. It asks the remote, and changes nothing in the checkout or the home. */
export async function checkUpdate(ctx: Context, input: UpdateInput): Promise<Preflight> {
  await prepareDemoInstall(ctx);
  const report = await inspectUpdate(ctx, input);
  try {
    await assertIdle(ctx);
    if ((await loadRuns(ctx)).some((run) => run.state === 'interrupted')) throw updateUnfinished();
    assertNoMarker(ctx.home, ctx.now());
    return report;
  } catch (error) {
    return { ...report, status: 'blocked', blockers: [toProblem(error), ...report.blockers] };
  }
}

/** The part of the preflight that a job repeats for itself. */
export async function inspectUpdate(ctx: Context, input: UpdateInput): Promise<Preflight> {
  const report: Preflight = {
    status: 'blocked',
    blockers: [],
    notices: [],
    uncommitted: [],
    gateways: listGateways(ctx.home, ctx.now()).map(({ owner, pid, profiles }) => ({
      profile: owner,
      pid,
      serves: profiles,
    })),
    checkedAt: ctx.now().toISOString(),
  };
  const attempt = async (check: () => unknown) => {
    try {
      await check();
    } catch (error) {
      report.blockers.push(toProblem(error));
    }
  };
  await attempt(async () => {
    const found = findInstall(ctx.home, ctx.env);
    const method = found?.method ?? detectMethod(undefined, ctx.home, ctx.env);
    if (!found && method !== 'unknown') throw installManaged(method);
    const install = found ?? requireInstall(ctx.home, ctx.env);
    const { python, ...shown } = install;
    report.install = shown;
    if (method !== 'git') throw installManaged(method);
    if (!install.mayChange) report.blockers.push(toProblem(installNotNamed(install)));

    const tools = openToolbox(ctx, install.directory);
    report.head = await readHead(tools);
    report.install.version = await readVersionAt(tools, report.head.commit);
    const changes = await listChanges(tools);
    report.uncommitted = changes.map((change) => change.path);
    await attempt(() => assertClean(install, changes));
    if (input.driver === 'git') await attempt(() => assertOlderGeneration(install));
    report.disk = {
      free: freeBytes(ctx.dataDirectory),
      restorePoint: estimatePoint(ctx, 'everything'),
      withoutConversations: estimatePoint(ctx, 'no_conversations'),
    };
    report.target = await findTarget(tools, input.branch);
    report.comparison = await compareWithTarget(
      tools,
      report.head,
      report.target,
      downloadCache(ctx, install.directory),
    );
    if (isUpToDate(report, install)) return;

    report.status = 'available';
    report.notices = listNotices(ctx, report, install);
    await attempt(() => assertDriverCanRun(ctx, tools, install, input.driver));
    await attempt(() => assertRoomForPoint(ctx, input.conversations ? 'everything' : 'no_conversations'));
    if (freeBytes(install.directory) < MIN_INSTALL_SPACE)
      throw notEnoughSpace(install.directory, MIN_INSTALL_SPACE, false);
  });
  if (report.blockers.length > 0) return { ...report, status: 'blocked' };
  return report.status === 'available' ? report : { ...report, status: 'up_to_date' };
}

export function downloadCache(ctx: Context, directory: string): string {
  return path.join(ctx.dataDirectory, 'incoming', installKey(directory));
}

export function updateUnfinished(): AppError {
  const message =
    'An earlier run was interrupted. Finish it with "memdesk update finish", or undo it with "memdesk rollback". ' +
    'If you have put things right by hand, run "memdesk update dismiss".';
  return new AppError('update_unfinished', message);
}

export function launcherMissing(directory: string, advice = 'Run the Hermes installer again to get one.'): AppError {
  return new AppError('launcher_missing', `The install at ${directory} has no hermes launcher of its own. ${advice}`, {
    path: directory,
  });
}

export function installManaged(method: InstallMethod): AppError {
  const command = UPDATE_COMMANDS[method];
  const how =
    method === 'docker'
      ? 'seems to run in Docker, so memdesk does not change it. Pull the image, then create the container anew'
      : `is managed by ${method}, so memdesk does not change it. To update it, run`;
  const message = command
    ? `This Hermes ${how}: ${command}`
    : 'This Hermes is not a git checkout, so memdesk does not change it. Use the app or package manager that installed it.';
  return new AppError('install_managed', message, { method, command: command ?? '' });
}

/** Hermes would stash these changes, and with `non_interactive_local_changes: discard` throw them away. */
function assertClean({ directory, flat }: Install, changes: readonly Change[]): void {
  const exposed = flat ? changes.filter((change) => change.untracked && isHomeState(change.path)) : [];
  if (exposed.length > 0) {
    const files = nameSome(exposed.map((change) => change.path));
    const message =
      `The checkout is the home itself, and git does not ignore your data (${files}), so an update could sweep it away. ` +
      `List those names in ${path.join(directory, '.git', 'info', 'exclude')}, and try again.`;
    throw new AppError('flat_install', message, { path: directory, files });
  }
  if (changes.length === 0) return;
  const files = nameSome(changes.map((change) => change.path));
  const message = `${directory} has uncommitted changes: ${files}. Commit, stash or remove them, and try again.`;
  throw new AppError('dirty_checkout', message, { path: directory, files });
}

function assertOlderGeneration({ generation }: Install): void {
  if (generation === 'venv') return;
  const message = 'This install manages its own packages, which the git driver cannot do. Use the hermes driver.';
  throw new AppError('driver_unsupported', message);
}

async function assertDriverCanRun(ctx: Context, tools: Toolbox, install: Install, driver: Driver): Promise<void> {
  if (driver === 'git') {
    if (install.generation === 'venv') await findInstaller(tools);
    return;
  }
  if (!install.launcher)
    throw launcherMissing(install.directory, install.generation === 'venv' ? 'Use --driver git.' : undefined);
  // Older releases take a broken config for a current one, and go on to rewrite .env.
  const { problem } = readConfig(resolveProfile(ctx.home, DEFAULT_PROFILE), ctx.env);
  if (problem) throw fromProblem(problem);
}

function isUpToDate({ head, target, comparison }: Preflight, install: Install): boolean {
  const isOnTarget = target?.kind === 'channel' || head?.branch === target?.name;
  return comparison?.relation === 'current' && isOnTarget && !hasIncompleteMarker(install.directory);
}

function listNotices(ctx: Context, { head, target, comparison }: Preflight, install: Install): Notice[] {
  const notices: Notice[] = [];
  const home = target?.kind === 'branch' ? target.name : 'main';
  if (head?.branch && head.branch !== home)
    notices.push(notice('parked_branch', { branch: head.branch, target: target?.name ?? home }));
  if (comparison?.relation === 'unrelated') notices.push(notice('unrelated_history', { target: target?.name ?? home }));
  if (comparison?.localCount) notices.push(notice('local_commits', { count: comparison.localCount }));
  if (hasIncompleteMarker(install.directory)) notices.push(notice('dependencies_incomplete', {}));
  const free = freeBytes(install.directory);
  if (free < LOW_INSTALL_SPACE) notices.push(notice('low_disk', { free: formatBytes(free) }));
  return [...notices, ...openSessions(ctx)];
}

export function openSessions(ctx: Context): Notice[] {
  const gateways = listGateways(ctx.home, ctx.now()).map(({ pid }) => pid);
  const pids = new Set(listProfiles(ctx.home).flatMap((profile) => listActiveSessions(profile).map(({ pid }) => pid)));
  const others = [...pids].filter((pid) => !gateways.includes(pid));
  return others.length === 0 ? [] : [notice('sessions_open', { pids: others.join(', ') })];
}
