import { memoryFilePath, readEntries } from '@/server/hermes/memory-file';
import { resolveProfile } from '@/server/hermes/profiles';
import { applyBatch, assertMayRemove, rethrowPlainly } from '@/server/rules/memory/batch';
import { without } from '@/server/rules/memory/changes';
import { dedupe } from '@/server/rules/memory/entries';
import { AppError, toProblem } from '@/server/rules/errors';
import { locateEntry } from '@/server/rules/memory/operation';
import { statOf } from '@/server/system/read-file';
import type { Context } from '../../context';
import { writeStore } from '../write-store';
import type { TransferInput, TransferResult } from './schemas';

/** Copies or moves entries. A move adds before it removes, so a failure leaves two copies, never none. */
export async function transferEntries(ctx: Context, input: TransferInput): Promise<TransferResult> {
  const from = { profile: resolveProfile(ctx.home, input.profile), target: input.target };
  const to = { profile: resolveProfile(ctx.home, input.toProfile), target: input.toTarget };
  const source = readEntries(from.profile, from.target);
  const entries = dedupe(
    input.entries.map((text) =>
      locateEntry(source, { action: 'remove', [input.exact ? 'matched_entry' : 'old_text']: text }),
    ),
  );
  if (isSameFile(memoryFilePath(from.profile, from.target), memoryFilePath(to.profile, to.target))) {
    throw new AppError(
      'invalid_input',
      'The source and the destination are the same file. Choose another profile or store.',
    );
  }

  const cause = input.move ? 'move' : 'copy';
  const operations = entries.map((content) => ({ action: 'add' as const, content }));
  const { outcome } = await writeStore(ctx, {
    ...to,
    cause,
    change: (state) =>
      applyBatch(state.entries(), { target: to.target, operations, batch: true }, { ...state, role: 'owner' }),
  }).catch((error: unknown) => rethrowPlainly(to.target, error));
  const added = outcome.steps.filter((step) => step.after !== undefined).length;
  if (!input.move) return { entries, added, removed: 0 };

  try {
    const removal = await writeStore(ctx, {
      ...from,
      cause,
      change(state) {
        const current = state.entries();
        assertMayRemove(from.target, current, state);
        return { entries: without(current, entries), before: current.length };
      },
    });
    return { entries, added, removed: removal.outcome.before - removal.outcome.entries.length };
  } catch (error) {
    const reason = toProblem(error).message;
    throw new AppError('move_incomplete', `The entries were copied, but are still in the source too. ${reason}`, {
      reason,
    });
  }
}

/** Two profiles can share a store by a symlink, and a move between them would delete the entry. */
function isSameFile(first: string, second: string): boolean {
  const [a, b] = [statOf(first), statOf(second)];
  return a !== undefined && a.dev === b?.dev && a.ino === b.ino;
}
