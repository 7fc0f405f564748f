import { AppError } from '@/server/rules/errors';
import { shelfOf } from '@/server/storage/restore-points';
import type { Context } from '../../context';
import { loadRun, loadRuns, viewOf, type Run } from '../runs';
import type { RunInput, RunView, UpdateStatus } from './schemas';

const LISTED_RUNS = 20;

/** Only reads our own records, so it is cheap enough to poll. */
export async function readStatus(ctx: Context): Promise<UpdateStatus> {
  const runs = await loadRuns(ctx);
  const undoable = findUndoable(ctx, runs);
  const changed = runs.filter((run) => run.kind !== 'restart' && run.state === 'done' && run.changing);
  const last = changed.find((run) => run.outcome !== 'up_to_date' && run.outcome !== 'refused');
  return {
    unseen: last && !last.settled ? last.id : undefined,
    demo: ctx.home.source === 'demo',
    runs: runs.slice(0, LISTED_RUNS).map((run) => {
      const { steps, recovery, notices, diffs, error, recoveryError, ...summary } = viewOf(run);
      return summary;
    }),
    undoable: typeof undoable === 'string' && shelfOf(ctx).ids().includes(undoable) ? undoable : undefined,
  };
}

export async function showRun(ctx: Context, input: RunInput): Promise<RunView> {
  return viewOf(await loadRun(ctx, input));
}

/** The owner has seen how a run ended, so the page no longer opens on it. */
export async function markSeen(ctx: Context, input: RunInput): Promise<UpdateStatus> {
  const { id, state } = await loadRun(ctx, input);
  if (state === 'done') await (await ctx.db()).updateRun.updateMany({ where: { id }, data: { settled: true } });
  return readStatus(ctx);
}

/** The point from before the last update that is still in effect. It never reaches past a rollback by itself. */
export function findUndoable(ctx: Context, runs: readonly Run[]): string | AppError {
  /** The latest rollback that set the code. It may have gone to a point from after the update, and so undone nothing. */
  let rollback: Run | undefined;
  for (const run of runs) {
    if (run.state === 'running' || run.kind === 'restart') continue;
    if (run.restorePoint && (run.outcome === 'updated' || run.unfinished)) {
      const stands = !rollback || (run.outcome === 'updated' && rollback.to === run.to);
      return stands ? run.restorePoint : nothingToRollBack('undone');
    }
    if (run.kind === 'rollback' && run.outcome === 'rolled_back' && run.to !== null) rollback ??= run;
    if (!rollback && run.kind === 'update' && run.error?.code === 'update_interrupted')
      return nothingToRollBack('unchanged');
  }
  // The points outlive a history that was moved aside.
  const orphans = runs.length === 0 ? shelfOf(ctx).points() : [];
  return orphans.find((point) => point.kind === 'update')?.id ?? nothingToRollBack('none');
}

function nothingToRollBack(why: 'undone' | 'unchanged' | 'none'): AppError {
  const cause = {
    undone: 'The last update has been rolled back already.',
    unchanged: 'The last update was cut off before it changed anything.',
    none: 'There is no update of ours to undo.',
  }[why];
  const message = `${cause} To go back to a restore point, name it; "memdesk restore-points list" shows them.`;
  return new AppError('nothing_to_roll_back', message, { why });
}
