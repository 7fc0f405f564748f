import fs from 'node:fs';
import { z } from 'zod';
import { homeKey } from '@/server/hermes/profiles';
import { assertNoMarker, updateRunning, withMarker } from '@/server/hermes/updater/marker';
import { AppError, newProblem } from '@/server/rules/errors';
import type { StepName } from '@/server/rules/install/update';
import { rewriteDeeply, type Rewrite } from '@/server/rules/rewrite-text';
import { databasePath } from '@/server/storage/data-directory';
import { jsonColumn } from '@/server/storage/json-columns';
import { inspectProcess, isSameProcess } from '@/server/system/process-info';
import type { Context } from '../context';
import type { Eraser } from '../eraser';
import { rollbackInput, runView, updateInput, type RunInput, type RunView, type StepView } from './update/schemas';

/** The fields that quote a program's output or a file. The others hold our own ids and words, which must stay whole. */
const QUOTING_FIELDS = ['log', 'text', 'message', 'reason', 'cause', 'files'];

const processInfo = z.object({
  pid: z.number(),
  startedAt: z.number().optional(),
  startTicks: z.number().optional(),
  commandLine: z.string().optional(),
});

/** What a run's process keeps up to date in the database. */
const runRecord = runView.omit({ id: true, state: true }).extend({
  request: z.discriminatedUnion('kind', [
    updateInput.extend({ kind: z.literal('update'), resumes: z.number().optional() }),
    rollbackInput.extend({ kind: z.literal('rollback'), id: z.string() }),
    z.object({ kind: z.literal('restart') }),
  ]),
  worker: processInfo,
  /** The program that it last started, which can outlive it. */
  child: processInfo.optional(),
  /** The gateways that are owed a restart. */
  gateways: z.array(z.object({ profile: z.string(), pid: z.number(), codeSha: z.string().optional() })),
  /** It has begun to change the install or the home. */
  changing: z.boolean(),
  /** It ended in order, and yet left the install between two states. */
  unfinished: z.boolean().optional(),
});

const readRunRecord = jsonColumn('UpdateRun.record', runRecord);

export type RunRecord = z.infer<typeof runRecord>;
export type RunRequest = RunRecord['request'];
export type Run = RunRecord & Pick<RunView, 'id' | 'state'> & { settled: boolean };

/** Enough to tell the process from a later one with its pid. */
export function identifyProcess(pid: number): RunRecord['worker'] {
  const { startedAt, startTicks } = inspectProcess(pid) ?? {};
  return { pid, startedAt, startTicks };
}

export function newSteps(names: readonly StepName[]): StepView[] {
  return names.map((name) => ({ name, status: 'pending', log: [], lineCount: 0 }));
}

/** This home's runs, newest first. */
export async function loadRuns(ctx: Context): Promise<Run[]> {
  if (!fs.existsSync(databasePath(ctx.dataDirectory))) return [];
  const database = await ctx.db();
  const rows = await database.updateRun.findMany({ where: { homePath: homeKey(ctx.home) }, orderBy: { id: 'desc' } });
  return Promise.all(rows.map((row) => interpret(ctx, row)));
}

export async function loadRun(ctx: Context, { id }: RunInput): Promise<Run> {
  const row = await (await ctx.db()).updateRun.findFirst({ where: { id, homePath: homeKey(ctx.home) } });
  if (!row) throw new AppError('update_run_not_found', `There is no update run ${id}.`, { id });
  return interpret(ctx, row);
}

export function viewOf({ request, worker, child, gateways, changing, unfinished, settled, ...view }: Run): RunView {
  return view;
}

/** Throws while a run is under way. Gives the interrupted ones. */
export async function assertIdle(ctx: Context): Promise<Run[]> {
  const runs = await loadRuns(ctx);
  const running = runs.find((run) => run.state === 'running');
  if (running) throw updateRunning(running.worker.pid);
  return runs.filter((run) => run.state === 'interrupted');
}

export async function assertMayUpdate(ctx: Context): Promise<void> {
  if ((await assertIdle(ctx)).length === 0) return assertNoMarker(ctx.home, ctx.now());
  const message =
    'An earlier run was interrupted. Finish it with "memdesk update finish", or undo it with "memdesk rollback". ' +
    'If you have put things right by hand, run "memdesk update dismiss".';
  throw new AppError('update_unfinished', message);
}

/** For short work that no update, ours or Hermes's, may run beside. */
export async function withInstallHeld<T>(ctx: Context, work: () => Promise<T>): Promise<T> {
  await assertIdle(ctx);
  return withMarker(ctx, work);
}

/** Marks the interrupted runs as dealt with. */
export async function settleRuns(ctx: Context): Promise<void> {
  const ids = (await loadRuns(ctx)).filter((run) => run.state === 'interrupted').map((run) => run.id);
  await (await ctx.db()).updateRun.updateMany({ where: { id: { in: ids } }, data: { settled: true } });
}

/** Nobody writes that a run was killed: it follows from a record with no outcome and a process that is gone. */
async function interpret(ctx: Context, row: { id: number; record: string; settled: boolean }): Promise<Run> {
  const { id, settled } = row;
  let record = readRunRecord(row.record);
  if (record.outcome === null) {
    if (isSameProcess(record.worker)) return { ...record, id, settled, state: 'running' };
    // It may have ended in order since the row was read.
    const fresh = await (await ctx.db()).updateRun.findUnique({ where: { id } });
    record = readRunRecord((fresh ?? row).record);
  }
  if (record.outcome === null) record = cutOff(record);
  return { ...record, id, settled, state: record.unfinished && !settled ? 'interrupted' : 'done' };
}

function cutOff(record: RunRecord): RunRecord {
  const unfinished = record.changing && record.kind !== 'restart';
  const advice = unfinished ? 'Finish it, or roll back.' : 'The install is as it was.';
  const message = `The ${record.kind} was cut off before it ended. ${advice}`;
  const error = newProblem('update_interrupted', message, { unfinished });
  return { ...closeSteps(record), outcome: 'failed', to: null, unfinished, error };
}

/** At the end of a run, a step that was under way has failed, and those that were not reached are skipped. */
export function closeSteps(record: RunRecord): RunRecord {
  for (const step of [...record.steps, ...record.recovery]) {
    if (step.status === 'running') step.status = 'failed';
    if (step.status === 'pending') step.status = 'skipped';
  }
  return record;
}

/** A record as it is stored, with whatever it quotes rewritten. */
export function encodeRecord(record: RunRecord, rewrite?: Rewrite): string {
  const quoted = (value: unknown) => (typeof value === 'string' && rewrite ? rewrite(value) : value);
  return JSON.stringify(record, (field, value: unknown) => {
    if (!QUOTING_FIELDS.includes(field)) return value;
    return Array.isArray(value) ? value.map(quoted) : quoted(value);
  });
}

export async function eraseFromRuns(ctx: Context, eraser: Eraser): Promise<void> {
  const database = await ctx.db();
  for (const { id, record } of await database.updateRun.findMany()) {
    const stored = readRunRecord(record);
    const erased = encodeRecord(stored, (text) => rewriteDeeply(text, eraser.blank));
    if (erased === encodeRecord(stored)) continue;
    eraser.changed('run');
    // A run that has written since has seen the erasure itself.
    if (!eraser.dryRun) await database.updateRun.updateMany({ where: { id, record }, data: { record: erased } });
  }
}
