import { AppError } from '@/server/rules/errors';
import { without } from '@/server/rules/memory/changes';
import { dedupe } from '@/server/rules/memory/entries';
import { truncate } from '@/server/rules/text';
import { ERASED_MARK, loadErasures, redact } from '@/server/storage/erasures';
import type { Context } from '../../context';
import { liveEntries, type Store } from './revisions';

/** History has a blank where a text was erased. A blank is never written back, but a file may still have the entry. */
export interface Unblanker {
  /** What a recorded entry stands for: itself if it has no blank, and otherwise the live entries that read like it. */
  entry(recorded: string): string[];
  /** A recorded change as it really was. Throws if an entry that it added or removed cannot be told. */
  change(before: readonly string[], after: readonly string[]): { before: string[]; after: string[] };
}

export async function loadUnblanker(ctx: Context, stores: readonly Store[]): Promise<Unblanker> {
  const erasures = await loadErasures(await ctx.db());
  const live = dedupe(stores.flatMap(liveEntries));
  const blanked = live.map((text) => redact(text, erasures));
  const entry = (recorded: string) =>
    erasures.length > 0 && recorded.includes(ERASED_MARK)
      ? live.filter((text, index) => text === recorded || blanked[index] === recorded)
      : [recorded];
  return {
    entry,
    change(before, after) {
      const unknown = [...without(before, after), ...without(after, before)].find((text) => entry(text).length !== 1);
      if (unknown !== undefined) throw erasedEntry(unknown);
      return { before: before.flatMap(entry), after: after.flatMap(entry) };
    },
  };
}

export function erasedEntry(recorded: string): AppError {
  const entry = truncate(recorded, 80);
  const message = `'${entry}' holds a text that was erased, so it cannot be written back. Nothing was changed.`;
  return new AppError('entry_erased', message, { entry });
}
