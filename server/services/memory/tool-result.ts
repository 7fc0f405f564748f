import type { BatchOutcome, StoreRules } from '@/server/rules/memory/batch';
import { countUsed } from '@/server/rules/memory/entries';
import type { Step } from '@/server/rules/memory/operation';
import type { Action, Payload } from '@/server/rules/memory/payload';
import type { Refusal } from '@/server/rules/memory/refusal';
import { blockingRules } from '@/server/rules/memory/scan';
import { longUsage } from '@/server/rules/memory/usage';
import type { Release } from '@/server/rules/release';
import { truncate } from '@/server/rules/text';
import type { ToolResult } from './schemas';

/** The details that Hermes adds to a failed result, so that a model can correct itself. */
const HINTS = ['closest_entries', 'matches', 'current_entries', 'usage'];

export function refusedResult({ code, message, details }: Refusal): ToolResult {
  const hints = Object.entries(details).filter(([name]) => HINTS.includes(name));
  return { success: false, code, error: message, ...Object.fromEntries(hints) };
}

export function savedResult(
  payload: Payload,
  { entries, steps }: BatchOutcome,
  { limit, release }: StoreRules,
): ToolResult {
  const [first] = steps;
  const warnings = steps.flatMap((step) => scanWarning(step, release));
  return {
    success: true,
    code: 'ok',
    done: true,
    target: payload.target,
    usage: longUsage(countUsed(entries), limit),
    entry_count: entries.length,
    ...(first && !payload.batch ? describeStep(first) : describeBatch(steps)),
    ...(warnings.length > 0 && { warnings }),
  };
}

function describeStep({ action, before, after }: Step): Partial<ToolResult> {
  switch (action) {
    case 'add':
      return { message: after === undefined ? 'Entry already exists (no duplicate added).' : 'Entry added.' };
    case 'patch':
      return { message: 'Entry patched.', patched_entry_before: before, patched_entry_after: after };
    case 'replace':
      return { message: 'Entry replaced.', replaced_entry: before };
    case 'remove':
      return { message: 'Entry removed.', removed_entry: before };
  }
}

function describeBatch(steps: readonly Step[]): Partial<ToolResult> {
  const byNumber = (action: Action, side: 'before' | 'after') => {
    const pairs = steps.flatMap((step, index) =>
      step.action === action ? [[index + 1, step[side] ?? ''] as const] : [],
    );
    return pairs.length > 0 ? Object.fromEntries(pairs) : undefined;
  };
  return {
    message: `Applied ${steps.length} operation(s).`,
    removed_entries: byNumber('remove', 'before'),
    replaced_entries: byNumber('replace', 'before'),
    patched_entries: byNumber('patch', 'before'),
    patched_entries_after: byNumber('patch', 'after'),
  };
}

function scanWarning({ after = '' }: Step, release: Release): string[] {
  const rules = blockingRules(after, release);
  if (rules.length === 0) return [];
  return [`Saved, but Hermes's scan will probably hide '${truncate(after, 60)}' from the model (${rules.join(', ')}).`];
}
