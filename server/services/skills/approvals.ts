import type { Profile } from '@/server/hermes/profiles';
import type { Database } from '@/server/storage/database';
import type { Context } from '../context';
import type { Switch } from '../memory/actions/side-effects';
import { findUndo, WITH_FILES, type Change } from './change-log';
import { describeRows } from './describe-edits';
import { planRevert, revertChanges } from './revert-changes';
import type { FileDiff } from './schemas';
import { settleChanges } from './settle-changes';

/** The kind of side effect that a decision on a pending write is. */
export const DECISION_EFFECT = 'decision';

/** The changes that these decisions made. Exact even after a crash. History must be held. */
export async function findApprovals(ctx: Context, profile: Profile, decisions: number[]): Promise<Change[]> {
  await settleChanges(ctx, profile);
  return (await ctx.db()).skillChange.findMany({
    where: { cause: 'approval', decision: { in: decisions } },
    include: WITH_FILES,
  });
}

export async function describeApproval(database: Database, decision: number): Promise<FileDiff[]> {
  const rows = await database.skillFileChange.findMany({
    where: { change: { cause: 'approval', decision } },
    orderBy: { id: 'asc' },
  });
  return describeRows(database, rows);
}

/** The undo and redo of approvals. They may build on each other, so all of them go as one change. */
interface ApprovalSwitch {
  /** The decisions that it covers. */
  decisions: (number | null)[];
  check(on: boolean): void;
  /** Safe to repeat. */
  run(on: boolean): Promise<unknown>;
}

const loaded = new WeakMap<readonly Switch[], Promise<ApprovalSwitch>>();

/** The same one for every decision among an action's switches. History must be held. */
export function loadApprovalSwitch(ctx: Context, profile: Profile, switches: readonly Switch[]) {
  const ids = () => switches.filter(({ kind }) => kind === DECISION_EFFECT).map(({ subject }) => subject);
  const known = loaded.get(switches) ?? openSwitch(ctx, profile, ids());
  loaded.set(switches, known);
  return known;
}

async function openSwitch(ctx: Context, profile: Profile, ids: number[]): Promise<ApprovalSwitch> {
  const database = await ctx.db();
  const toRevert = async (on: boolean) => {
    const changes = new Map<number, Change>();
    for (const approval of await findApprovals(ctx, profile, ids)) {
      const undo = await findUndo(database, approval);
      const change = on ? undo : !undo && approval;
      if (change) changes.set(change.id, change);
    }
    return [...changes.values()];
  };
  const failures = new Map<boolean, Error>();
  for (const on of [true, false]) {
    await planRevert(ctx, profile, await toRevert(on)).catch((error: Error) => failures.set(on, error));
  }
  let last: boolean | undefined;
  return {
    decisions: (await findApprovals(ctx, profile, ids)).map(({ decision }) => decision),
    check(on) {
      const failure = failures.get(on);
      if (failure) throw failure;
    },
    async run(on) {
      if (last !== on) await revertChanges(ctx, profile, await toRevert(on));
      last = on;
    },
  };
}
