import path from 'node:path';
import { listActiveSessions } from '@/server/hermes/active-sessions';
import { readConfig } from '@/server/hermes/config';
import { listGateways } from '@/server/hermes/gateway';
import { isHomeState } from '@/server/hermes/home-files';
import { assertMayChange, expectInstall, findInstall, launcherMissing, type Install } from '@/server/hermes/install';
import { detectMethod, installManaged } from '@/server/hermes/install-method';
import { DEFAULT_PROFILE, listProfiles, resolveProfile } from '@/server/hermes/profiles';
import type { Change } from '@/server/hermes/updater/git';
import { compareWithTarget } from '@/server/hermes/updater/incoming';
import { findInstaller, INCOMPLETE_MARKER } from '@/server/hermes/updater/packages';
import { findTarget } from '@/server/hermes/updater/target';
import { Toolbox } from '@/server/hermes/updater/toolbox';
import { AppError, fromProblem, newProblem, toProblem } from '@/server/rules/errors';
import { nameSome, type Driver } from '@/server/rules/install/update';
import { notice, type Notice } from '@/server/rules/install/update-notices';
import { formatBytes } from '@/server/rules/limits';
import { freeBytes } from '@/server/system/disk';
import type { Context } from '../../context';
import { prepareDemoInstall } from '../demo/prepare-demo';
import { assertRoomForPoint, listHome, notEnoughSpace, sizeOfPoint } from '../restore-points/take-point';
import { assertMayUpdate } from '../runs';
import type { Preflight, UpdateInput } from './schemas';

const MIB = 1024 * 1024;
const MIN_INSTALL_SPACE = 64 * MIB;
const LOW_INSTALL_SPACE = 1024 * MIB;

/** What an update would do, and what stands in its way. It asks the remote, and changes nothing in the checkout or the home. */
export async function checkUpdate(ctx: Context, input: UpdateInput): Promise<Preflight> {
  await prepareDemoInstall(ctx);
  const report = await inspectUpdate(ctx, input);
  try {
    await assertMayUpdate(ctx);
    return report;
  } catch (error) {
    return { ...report, status: 'blocked', blockers: [toProblem(error), ...report.blockers] };
  }
}

/** The part of the preflight that a job repeats for itself. */
export async function inspectUpdate(ctx: Context, input: UpdateInput): Promise<Preflight> {
  const running = listGateways(ctx.home, ctx.now());
  const report: Preflight = {
    status: 'up_to_date',
    blockers: [],
    notices: [],
    uncommitted: [],
    gateways: running.map(({ owner, pid, profiles }) => ({ profile: owner, pid, serves: profiles })),
    checkedAt: ctx.now().toISOString(),
  };
  await inspect(ctx, input, report).catch((error: unknown) => report.blockers.push(toProblem(error)));
  return report.blockers.length > 0 ? { ...report, status: 'blocked' } : report;
}

/** Fills in the report as far as it gets. A check under `attempt` blocks the update, and lets the others go on. */
async function inspect(ctx: Context, { driver, branch, conversations }: UpdateInput, report: Preflight): Promise<void> {
  const attempt = async (check: () => unknown) => {
    try {
      await check();
    } catch (error) {
      report.blockers.push(toProblem(error));
    }
  };
  const found = findInstall(ctx.home, ctx.env);
  const method = found?.method ?? detectMethod(undefined, ctx.home, ctx.env);
  if (!found && method !== 'unknown') throw installManaged(method);
  const install = found ?? expectInstall(ctx);
  const { python, ...shown } = install;
  report.install = shown;
  if (method !== 'git') throw installManaged(method);
  await attempt(() => assertMayChange(install));

  const tools = new Toolbox(ctx, install.directory);
  const { git, directory } = tools;
  const head = (report.head = await git.head());
  shown.version = await git.versionAt(head.commit);
  const changes = await git.changes();
  report.uncommitted = changes.map((change) => change.path);
  await attempt(() => assertClean(install, changes));
  if (driver === 'git' && install.generation !== 'venv') {
    const message = 'This install manages its own packages, which the git driver cannot do. Use the hermes driver.';
    report.blockers.push(newProblem('driver_unsupported', message));
  }
  const listing = listHome(ctx);
  report.disk = {
    free: freeBytes(ctx.dataDirectory),
    restorePoint: sizeOfPoint(listing, 'everything'),
    withoutConversations: sizeOfPoint(listing, 'no_conversations'),
  };
  const target = (report.target = await findTarget(git, branch));
  report.comparison = await compareWithTarget(git, head.commit, target, ctx.dataDirectory);
  const { relation, localCount } = report.comparison;
  const isOnTarget = target.kind === 'channel' || head.branch === target.name;
  const isIncomplete = tools.has(INCOMPLETE_MARKER);
  if (relation === 'current' && isOnTarget && !isIncomplete) return;

  report.status = 'available';
  const { notices } = report;
  const free = freeBytes(directory);
  if (head.branch && head.branch !== (target.kind === 'branch' ? target.name : 'main'))
    notices.push(notice('parked_branch', { branch: head.branch, target: target.name }));
  if (relation === 'unrelated') notices.push(notice('unrelated_history', { target: target.name }));
  if (localCount) notices.push(notice('local_commits', { count: localCount }));
  if (isIncomplete) notices.push(notice('dependencies_incomplete', {}));
  if (free < LOW_INSTALL_SPACE) notices.push(notice('low_disk', { free: formatBytes(free) }));
  notices.push(...openSessions(ctx));
  await attempt(() => assertDriverCanRun(tools, install, driver));
  await attempt(() => assertRoomForPoint(ctx, listing, conversations ? 'everything' : 'no_conversations'));
  if (free < MIN_INSTALL_SPACE) throw notEnoughSpace(directory, MIN_INSTALL_SPACE, false);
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

async function assertDriverCanRun(tools: Toolbox, install: Install, driver: Driver): Promise<void> {
  if (driver === 'git') {
    if (install.generation === 'venv') await findInstaller(tools);
    return;
  }
  if (!install.launcher)
    throw launcherMissing(install.directory, install.generation === 'venv' ? 'Use --driver git.' : undefined);
  // Older releases take a broken config for a current one, and go on to rewrite .env.
  const { problem } = readConfig(resolveProfile(tools.home, DEFAULT_PROFILE), tools.env);
  if (problem) throw fromProblem(problem);
}

export function openSessions(ctx: Context): Notice[] {
  const gateways = listGateways(ctx.home, ctx.now()).map(({ pid }) => pid);
  const pids = new Set(listProfiles(ctx.home).flatMap((profile) => listActiveSessions(profile).map(({ pid }) => pid)));
  const others = [...pids].filter((pid) => !gateways.includes(pid));
  return others.length === 0 ? [] : [notice('sessions_open', { pids: others.join(', ') })];
}
