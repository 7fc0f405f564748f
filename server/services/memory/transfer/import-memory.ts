import { resolveProfile } from '@/server/hermes/profiles';
import { decodeText } from '@/server/rules/encoding';
import { AppError, fromProblem, toProblem } from '@/server/rules/errors';
import { assertStorable, doesNotFit, freeTextRefusal, longestEntry } from '@/server/rules/memory/batch';
import { without } from '@/server/rules/memory/changes';
import { countUsed } from '@/server/rules/memory/entries';
import { splitOversized } from '@/server/rules/memory/split';
import type { Context } from '../../context';
import { performAction } from '../actions/perform-action';
import { readMemory } from '../read-memory';
import type { StoreState } from '../write-store';
import { parseImport, trimSeparators, type ImportedStore } from './parse-import';
import type { ImportInput, ImportReport, StoreImport } from './schemas';

/** Into every store or none. */
export async function importMemory(ctx: Context, input: ImportInput): Promise<ImportReport> {
  const profile = resolveProfile(ctx.home, input.profile);
  const { text, encoding } = decodeContent(input);
  const imported = parseImport(text, input.target, input.textTarget);
  const previews = imported.map((store) => {
    const { entries, limit, problem } = readMemory(ctx, { profile: profile.name, target: store.target });
    const current = entries.map(({ text }) => text);
    const { report } = planImport(current, store, limit, input.mode);
    return { ...report, problem: problem ?? report.problem };
  });
  if (input.dryRun) return { applied: false, encoding, stores: previews };
  previews.forEach(assertPossible);

  const written = await performAction(ctx, {
    profile,
    cause: 'import',
    stores: imported.map((store) => ({
      profile,
      target: store.target,
      change(state: StoreState) {
        const plan = planImport(state.entries(), store, state.limit, input.mode);
        assertPossible(plan.report);
        return plan;
      },
    })),
  });
  return { applied: true, encoding, stores: written.map(({ outcome, revision }) => ({ ...outcome.report, revision })) };
}

function decodeContent({ content, base64, encoding }: ImportInput) {
  if (!base64 && !encoding) return { text: content, encoding };
  const bytes = Buffer.from(content, 'base64');
  // Node skips whatever is not Base64, so plain text would arrive as garbage.
  if (!base64 || bytes.toString('base64') !== content.replace(/\s/g, '')) {
    const message = "To name or guess an encoding, send the file's bytes in Base64, and set base64.";
    throw new AppError('invalid_input', message);
  }
  return decodeText(bytes, encoding);
}

function planImport(current: string[], store: ImportedStore, limit: number, mode: ImportInput['mode']) {
  const { target } = store;
  const incoming = splitOversized(store.entries, limit);
  const added = without(incoming, mode === 'merge' ? current.map(trimSeparators) : current);
  const entries = mode === 'merge' ? [...current, ...added] : incoming;
  assertStorable(entries);
  const [used, usedAfter] = [countUsed(current), countUsed(entries)];
  const refusal =
    freeTextRefusal(target, current, longestEntry(target, limit)) ??
    (usedAfter > Math.max(limit, used) ? doesNotFit(target, used, usedAfter, limit) : undefined);
  const report: StoreImport = {
    target,
    added,
    removed: without(current, entries),
    alreadyPresent: incoming.length - added.length,
    usedAfter,
    limit,
    problem: refusal && toProblem(refusal),
  };
  return { entries, report };
}

function assertPossible({ problem }: StoreImport): void {
  if (problem) throw fromProblem(problem);
}
