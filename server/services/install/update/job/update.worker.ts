// The detached process that carries out one run. It outlives the tab, the server or the command that started it.
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { withMarker } from '@/server/hermes/updater/marker';
import { toProblem } from '@/server/rules/errors';
import { outcomeOfProblem, type Outcome } from '@/server/rules/install/update';
import { isSameProcess } from '@/server/system/process-info';
import { killGroup } from '@/server/system/run-process';
import { createContext, type Context } from '../../../context';
import { prunePoints } from '../../restore-points/prune-points';
import { closeSteps, loadRun, loadRuns, settleRuns, type Run } from '../../runs';
import type { Handover } from '../start-run';
import { Job } from './job';
import { runRestart } from './restart-gateways';
import { runRollback } from './run-rollback';
import { runUpdate } from './run-update';

const ORPHAN_PATIENCE_MS = 5000;

const input = await text(process.stdin);
if (input !== '') {
  const { id, home, dataDirectory } = JSON.parse(input) as Handover;
  const ctx = createContext({ home, dataDirectory, env: process.env });
  try {
    await runJob(ctx, id);
  } finally {
    await ctx.close();
  }
}

/** Carries out a recorded run, and records how it ended, whatever happens. */
async function runJob(ctx: Context, id: number): Promise<void> {
  const { id: _id, state, settled, ...record } = await loadRun(ctx, { id });
  const job = new Job(ctx, id, record);
  let outcome: Outcome;
  try {
    const interrupted =
      record.kind === 'restart' ? [] : (await loadRuns(ctx)).filter((run) => run.state === 'interrupted');
    for (const run of interrupted) await endOrphan(run);
    outcome = await withMarker(ctx, () => carryOut(job, interrupted));
  } catch (error) {
    record.error = toProblem(error);
    record.unfinished ??= record.changing;
    outcome = record.changing ? 'failed' : outcomeOfProblem(record.error);
  }
  // A run that got as far as changing things has taken over from the interrupted ones.
  if (record.changing && (outcome !== 'failed' || record.unfinished)) await settleRuns(ctx).catch(() => undefined);
  // Tidying up has no bearing on how the run went.
  if (record.changing) await prunePoints(ctx).catch(() => undefined);
  Object.assign(closeSteps(record), { outcome, finishedAt: ctx.now().toISOString() });
  await job.save();
}

function carryOut(job: Job, interrupted: Run[]): Promise<Outcome> {
  const { request } = job.record;
  if (request.kind === 'restart') return runRestart(job);
  if (request.kind === 'rollback') return runRollback(job, request, interrupted);
  const resumed = interrupted.find((run) => run.id === request.resumes);
  return runUpdate(job, request, resumed);
}

/** The updater or pip that a killed run had started may still be at work on the install. */
async function endOrphan({ child }: Run): Promise<void> {
  if (!child || (child.startTicks ?? child.startedAt) === undefined || !isSameProcess(child)) return;
  killGroup(child.pid, 'SIGTERM');
  const deadline = performance.now() + ORPHAN_PATIENCE_MS;
  while (isSameProcess(child) && performance.now() < deadline) await sleep(50);
  killGroup(child.pid, 'SIGKILL');
}
