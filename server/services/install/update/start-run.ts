import { spawn } from 'node:child_process';
import path from 'node:path';
import { launcherMissing, requireInstall } from '@/server/hermes/install';
import { homeKey } from '@/server/hermes/profiles';
import { AppError } from '@/server/rules/errors';
import { assertBranchName, ROLLBACK_STEPS, UPDATE_STEPS } from '@/server/rules/install/update';
import { withLock } from '@/server/system/lock';
import { packagePath } from '@/server/system/package-root';
import type { Context } from '../../context';
import { announceChange } from '../../watcher';
import { prepareDemoInstall } from '../demo/prepare-demo';
import {
  assertIdle,
  assertMayUpdate,
  identifyProcess,
  loadRuns,
  newSteps,
  settleRuns,
  type Run,
  type RunRecord,
  type RunRequest,
} from '../runs';
import { planRollback } from './plan-rollback';
import { readStatus, showRun } from './read-status';
import type { RollbackInput, RunView, UpdateInput, UpdateStatus } from './schemas';

const KEPT_RUNS = 50;
const STEPS = { update: UPDATE_STEPS, rollback: ROLLBACK_STEPS, restart: ['restart'] } as const;

/** What the detached process is told on its standard input. */
export type Handover = Pick<Context, 'home' | 'dataDirectory'> & { id: number };

/** Returns as soon as the job is on record. The job makes its own preflight. */
export async function startUpdate(ctx: Context, input: UpdateInput): Promise<RunView> {
  if (input.branch !== undefined) assertBranchName(input.branch);
  await prepareDemoInstall(ctx);
  await assertMayUpdate(ctx);
  return launch(ctx, { kind: 'update', ...input });
}

export async function startRollback(ctx: Context, input: RollbackInput): Promise<RunView> {
  await assertIdle(ctx);
  const { restorePoint } = await planRollback(ctx, input);
  return launch(ctx, { kind: 'rollback', ...input, id: restorePoint });
}

export async function startRestart(ctx: Context): Promise<RunView> {
  assertRestartable(ctx);
  return launch(ctx, { kind: 'restart' });
}

export function assertRestartable(ctx: Context): void {
  const install = requireInstall(ctx);
  if (!install.launcher) throw launcherMissing(install.directory);
}

/** Takes up an interrupted update or rollback again. */
export async function finishRun(ctx: Context): Promise<RunView> {
  const { id, request } = await requireInterrupted(ctx);
  return launch(ctx, request.kind === 'update' ? { ...request, resumes: id } : request);
}

/** For an interrupted run that the owner has put right by hand. */
export async function dismissRun(ctx: Context): Promise<UpdateStatus> {
  await requireInterrupted(ctx);
  await settleRuns(ctx);
  announceChange(ctx, 'update');
  return readStatus(ctx);
}

export async function requireInterrupted(ctx: Context): Promise<Run> {
  const [run] = await assertIdle(ctx);
  if (!run) throw new AppError('nothing_to_finish', 'No update or rollback is interrupted.');
  return run;
}

async function launch(ctx: Context, request: RunRequest): Promise<RunView> {
  const database = await ctx.db();
  const id = await withLock(path.join(ctx.dataDirectory, 'update.lock'), async () => {
    await assertIdle(ctx);
    await forgetOldRuns(ctx);
    const child = spawn(process.execPath, [packagePath('dist', 'update.worker.js')], {
      cwd: ctx.dataDirectory,
      env: ctx.env as NodeJS.ProcessEnv,
      detached: true,
      windowsHide: true,
      stdio: ['pipe', 'ignore', 'ignore'],
    });
    child.on('error', () => undefined).unref();
    child.stdin.on('error', () => undefined);
    // The process waits for its input, and ends if none comes. So it never runs without being on record.
    let handover = '';
    try {
      const record = JSON.stringify(newRecord(ctx, request, child.pid ?? 0));
      const data = { homePath: homeKey(ctx.home), record, createdAt: ctx.now() };
      const row = await database.updateRun.create({ data });
      handover = JSON.stringify({ id: row.id, home: ctx.home, dataDirectory: ctx.dataDirectory } satisfies Handover);
      return row.id;
    } finally {
      child.stdin.end(handover);
    }
  });
  announceChange(ctx, 'update');
  return showRun(ctx, { id });
}

function newRecord(ctx: Context, request: RunRequest, pid: number): RunRecord {
  return {
    request,
    kind: request.kind,
    driver: request.kind === 'update' ? request.driver : undefined,
    worker: identifyProcess(pid),
    outcome: null,
    from: null,
    to: null,
    restorePoint: request.kind === 'rollback' ? request.id : null,
    startedAt: ctx.now().toISOString(),
    steps: newSteps(STEPS[request.kind]),
    recovery: [],
    notices: [],
    diffs: [],
    gateways: [],
    changing: false,
  };
}

/** A nightly update adds a run each time, so only those since the last real change are sure to matter. */
async function forgetOldRuns(ctx: Context): Promise<void> {
  const runs = await loadRuns(ctx);
  const lasting = [
    runs.find((run) => run.outcome === 'updated'),
    runs.find((run) => run.outcome === 'rolled_back' && run.kind === 'rollback'),
  ];
  const ids = runs.slice(KEPT_RUNS).flatMap((run) => (run.state === 'done' && !lasting.includes(run) ? [run.id] : []));
  if (ids.length > 0) await (await ctx.db()).updateRun.deleteMany({ where: { id: { in: ids } } });
}
