import path from 'node:path';
import { assertClosed, databaseInUse } from '@/server/hermes/database-files';
import { findGateway, listGateways } from '@/server/hermes/gateway';
import { STATE_DB } from '@/server/hermes/home-files';
import { resolveProfile } from '@/server/hermes/profiles';
import { clearGitLocks, forceTo, keepLocalCommits } from '@/server/hermes/updater/checkout';
import { probeImports } from '@/server/hermes/updater/code-checks';
import { stopGateway } from '@/server/hermes/updater/gateway-control';
import {
  ensureVenv,
  INCOMPLETE_MARKER,
  installDependencies,
  listPackages,
  restorePackages,
} from '@/server/hermes/updater/packages';
import type { Toolbox } from '@/server/hermes/updater/toolbox';
import { toProblem } from '@/server/rules/errors';
import type { Outcome } from '@/server/rules/install/update';
import { notice, type NoticeCode } from '@/server/rules/install/update-notices';
import { shelfOf, type RestorePoint } from '@/server/storage/restore-points';
import { judgeRollback } from '../../config/judge-home';
import { SavedProfile, savedProfiles } from '../../restore-points/saved-profile';
import { takePoint } from '../../restore-points/take-point';
import type { Run } from '../../runs';
import { keptProvider, packagesAfter, planRollback } from '../plan-rollback';
import type { RollbackInput, RollbackPlan } from '../schemas';
import type { Job, Skipped } from './job';
import { noteGateways, restartGateways } from './restart-gateways';
import { withPython, type Update } from './update-steps';

const PREVIEW_ONLY: NoticeCode[] = ['edits_will_be_kept', 'database_too_new', 'point_broken'];

interface Rollback {
  job: Job;
  tools: Toolbox;
  point: RestorePoint;
  plan: RollbackPlan;
  /** A commit whose checkout may have been cut off. */
  halfApplied?: string;
  reinstall: boolean;
  /** False when the gateways never left the old code, and so are best left alone. */
  restart: boolean;
}

/** The rollback that the owner asks for. Hermes itself is only ever used to stop and start gateways. */
export async function runRollback(job: Job, input: RollbackInput, interrupted: readonly Run[]): Promise<Outcome> {
  const { ctx, record } = job;
  const plan = await planRollback(ctx, input);
  const point = shelfOf(ctx).read(plan.restorePoint);
  const { code } = plan;
  const tools = job.toolbox(code && point.install ? point.install.directory : ctx.home.root);
  const [cutOff] = interrupted;
  const from = code?.from ?? null;
  Object.assign(record, { from, to: from, fromVersion: code?.fromVersion, target: cutOff?.target });
  if (code && cutOff) await clearGitLocks(tools.git, [code.branch, cutOff.target?.name]);
  const mayDiffer = code?.from !== code?.to || plan.packages.length > 0 || cutOff !== undefined;
  const reinstall = mayDiffer || tools.has(INCOMPLETE_MARKER);
  await rollBack({ job, tools, point, plan, halfApplied: cutOff?.target?.commit, reinstall, restart: true });
  return 'rolled_back';
}

/** The rollback that an update makes by itself. */
export async function undoUpdate({ job, tools, point, target, touched, resumed }: Update): Promise<void> {
  const plan = await planRollback(job.ctx, { id: point.id, memory: false, conversations: false });
  const wasGitAlone = job.record.driver === 'git' && !resumed && job.record.error?.code !== 'home_altered';
  if (wasGitAlone) {
    // We have only moved code and packages. Whatever else differs, the owner or the old gateway has changed meanwhile.
    Object.assign(plan, { config: [], databases: [] });
    plan.notices = plan.notices.filter(({ code }) => code !== 'database_unavailable');
  }
  await rollBack({ job, tools, point, plan, halfApplied: target.commit, reinstall: touched, restart: !wasGitAlone });
}

async function rollBack(rollback: Rollback): Promise<void> {
  const { job, tools, plan, restart } = rollback;
  const { code } = plan;
  job.inform(...plan.notices.filter((shown) => !PREVIEW_ONLY.includes(shown.code)));
  if (restart && code) noteGateways(job, plan.gateways);

  await job.step('save', () => save(rollback));
  await job.step('stop', () => stop(rollback));
  await job.step('code', () => restoreCode(rollback));
  // Whether or not the packages come right, the files must match the code, and the gateways get their chance.
  let failure: Error | undefined;
  await job.step('dependencies', () => restoreDependencies(rollback)).catch((error: Error) => (failure = error));
  await job.step('files', () => restoreFiles(rollback));
  await job.step('restart', async () => (restart && code ? restartGateways(job, tools, code.to) : 'not_needed'));
  if (failure) throw failure;
}

async function save({ job, tools, plan }: Rollback): Promise<Skipped | undefined> {
  // An update that undoes itself has a point from moments ago, and may be short of disk.
  if (job.record.kind === 'update' && plan.config.length === 0) return 'not_needed';
  const install = plan.code && tools.install();
  const saved = await takePoint(job.ctx, { kind: 'rollback', scope: 'no_databases', install, log: job.log });
  job.record.savedPoint = saved.id;
  return undefined;
}

async function stop({ job, tools, plan, restart }: Rollback): Promise<Skipped | undefined> {
  if (!restart) return 'not_needed';
  const { ctx, record } = job;
  const launcher = plan.code && tools.install().launcher;
  const gateways = listGateways(ctx.home, ctx.now());
  const wasChanging = record.changing;
  await job.beginChanging();
  // A gateway that we could not start again is stopped only where a database leaves no choice.
  const mustStop = launcher !== undefined || plan.databases.length > 0;
  if (mustStop) for (const gateway of gateways) await stopGateway(tools, launcher, gateway);
  if (mustStop && !plan.code) job.warn(...gateways.map(({ owner }) => notice('gateway_by_hand', { profile: owner })));
  try {
    for (const { profile } of plan.databases) await assertStopped(job, profile);
  } catch (error) {
    if (plan.code && gateways.length > 0 && !wasChanging) await restartGateways(job, tools, plan.code.from);
    record.changing = wasChanging;
    throw error;
  }
  if (gateways.length === 0) return 'no_gateways';
  return mustStop ? undefined : 'no_launcher';
}

async function assertStopped({ ctx }: Job, name: string): Promise<void> {
  const profile = resolveProfile(ctx.home, name);
  const file = path.join(profile.path, STATE_DB);
  const gateway = findGateway(ctx.home, profile, ctx.now());
  if (gateway) throw databaseInUse(file, [gateway.pid]);
  await assertClosed(file);
}

async function restoreCode({ job, tools: { git }, plan: { code }, halfApplied }: Rollback) {
  if (!code) return 'not_needed';
  const destination = { commit: code.to, branch: code.branch };
  job.inform(...(await keepLocalCommits(git, await git.head(), destination)));
  job.inform(...(await forceTo(git, destination, halfApplied)));
  Object.assign(job.record, { to: code.to, toVersion: code.toVersion });
  return undefined;
}

/** Whatever the installer reports, the import probe has the last word: the index may be out of reach. */
async function restoreDependencies({ job, tools, point, plan, reinstall }: Rollback): Promise<Skipped | undefined> {
  if (!plan.code) return 'not_needed';
  const { generation, python } = tools.install();
  const inVenv = generation === 'venv';
  const recorded = inVenv ? point.install?.packages : undefined;
  try {
    if (reinstall) {
      if (inVenv && (recorded || !python)) await ensureVenv(tools, point.install?.basePython);
      const installed = plan.providers.length > 0 ? (await listPackages(tools))?.packages : undefined;
      const unrestored =
        recorded && (await restorePackages(tools, packagesAfter(job.ctx, point, plan, installed ?? [])));
      // Resolving again would add extras that the install never had, and move the versions that were just put back.
      const extras = await installDependencies(tools, recorded !== undefined && !unrestored);
      if (unrestored) job.warn(notice('packages_not_restored', { reason: unrestored }));
      else if (extras && !recorded) job.warn(notice('extras_failed', { reason: extras }));
    }
  } catch (error) {
    const { details, message } = toProblem(error);
    job.warn(notice('packages_not_restored', { reason: String(details.reason ?? message) }));
  }
  return withPython(job, tools, probeImports);
}

async function restoreFiles({ job, tools, point, plan }: Rollback): Promise<Skipped | undefined> {
  // Config comes first: a memory file cannot be written while its profile's config is broken.
  const files: { profile: string; file: string; provider?: string }[] = [
    ...plan.config.map(({ profile, file }) => ({ profile, file, provider: keptProvider(plan, profile) })),
    ...plan.databases.map(({ profile }) => ({ profile, file: STATE_DB })),
    ...plan.memory.filter(({ restore }) => restore),
  ];
  for (const { profile, file, provider } of files) {
    const saved = new SavedProfile(job.ctx, point, resolveProfile(job.ctx.home, profile));
    job.inform(...(await saved.putBack(file, 'rollback', provider)));
    job.log(`${profile}: restored ${file}`);
  }
  if (plan.code) job.leftUndone('files', ...(await judgeRollback(tools, savedProfiles(job.ctx, point))));
  return files.length === 0 ? 'not_needed' : undefined;
}
