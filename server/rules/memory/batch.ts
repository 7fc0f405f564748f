import { AppError, hasCode } from '../errors';
import { hasChange, type Release } from '../release';
import { repairCommand, STORES, type Target } from '../targets';
import { countChars, groupDigits, truncate } from '../text';
import { without } from './changes';
import { countUsed, dedupe, findOversized, findUnsafeEntry } from './entries';
import { applyOperation, type Step } from './operation';
import type { Payload } from './payload';
import { isRefusal, Refusal } from './refusal';
import { ruleIds, scanText } from './scan';
import { shortUsage } from './usage';

/** What a write to a store is judged by. */
export interface StoreRules {
  limit: number;
  release: Release;
}

export interface Policy extends StoreRules {
  /** The owner may save what the scan would hide, empty a store, and shrink one that stays over its limit. */
  role: 'owner' | 'agent';
}

export interface BatchOutcome {
  entries: string[];
  steps: Step[];
}

/** All or nothing: the new entries, or a thrown `Refusal`. The limit is checked on the result alone. */
export function applyBatch(current: readonly string[], payload: Payload, policy: Policy): BatchOutcome {
  if (policy.role === 'agent') assertNoFreeText(current, payload, policy);
  else assertOwnerMayEdit(current, payload, policy);
  const outcome = runOperations(current, payload, policy.limit);
  if (policy.role === 'agent') {
    assertPassesScan(outcome.steps, payload.batch, policy.release);
    assertNotEmptied(current, outcome, payload, policy.limit);
  }
  assertFits(current, outcome, payload, policy);
  assertStorable(outcome.entries);
  return outcome;
}

/** The operations alone, with no policy: what a payload would do if nothing stopped it. */
export function runOperations(current: readonly string[], payload: Payload, limit: number): BatchOutcome {
  const working = [...current];
  const steps = payload.operations.map((operation, index) => {
    try {
      return applyOperation(working, operation);
    } catch (error) {
      if (!isRefusal(error)) throw error;
      const message = payload.batch
        ? `Operation ${index + 1} (${operation.action}): ${error.message} Nothing was saved.`
        : error.message;
      const details = { ...error.details, operation: index + 1, ...storeHints(current, limit) };
      throw new Refusal(error.code, message, details as never);
    }
  });
  // Only at the end: half-way through a batch, two entries may pass through the same text.
  return { entries: dedupe(working), steps };
}

export function assertNoFreeText(current: readonly string[], { target, operations }: Payload, rules: StoreRules): void {
  // Later releases let entries go beside an oversized one: that is the way back under a limit that was lowered.
  if (operations.every(({ action }) => action === 'remove') && hasChange(rules.release, 'pruning')) return;
  const freeText = freeTextRefusal(target, current, rules.limit);
  if (freeText) throw freeText;
}

/** An edit that names whole entries, as the editor's do, cannot wipe free text unseen. */
function assertOwnerMayEdit(current: readonly string[], payload: Payload, rules: StoreRules): void {
  const aimed = payload.operations.filter(({ action }) => action !== 'add');
  if (aimed.length > 0 && aimed.every(({ matched_entry }) => matched_entry !== undefined)) return;
  assertNoFreeText(current, payload, { ...rules, limit: longestEntry(payload.target, rules.limit) });
}

/** To the owner, only a longer entry is free text. A limit that was lowered does not make ordinary entries so. */
export function longestEntry(target: Target, limit: number): number {
  return Math.max(limit, STORES[target].defaultLimit);
}

export function freeTextRefusal(target: Target, entries: readonly string[], limit: number): Refusal | undefined {
  const oversized = findOversized(entries, limit);
  if (oversized === undefined) return undefined;
  const details = { file: STORES[target].fileName, chars: countChars(oversized), limit };
  const message =
    `Refusing to write ${details.file}: it holds ${groupDigits(details.chars)} characters of text with no § between ` +
    `entries, more than the whole limit of ${groupDigits(limit)}, and an edit could wipe it. ` +
    `Split it into entries first, in the Memory page or with ${repairCommand(target)}.`;
  return new Refusal('drift', message, details);
}

/** A hand-edited file can hold an entry, such as one ending in a § line, that would spoil its new neighbour. */
export function assertStorable(entries: readonly string[]): void {
  const unsafe = findUnsafeEntry(entries);
  if (unsafe === undefined) return;
  const entry = truncate(unsafe, 80);
  const message = `The entry '${entry}' has a stray § line or byte-order mark, and would not be read back as it is. Edit it first.`;
  throw new Refusal('invalid_content', message, { cause: 'neighbour', entry });
}

/** For a person. The refusal of a batch is worded for a model, as Hermes words it. */
export function doesNotFit(target: Target, used: number, usedAfter: number, limit: number): AppError {
  const over = usedAfter - limit;
  const message =
    `That would put ${STORES[target].fileName} at ${shortUsage(usedAfter, limit)} chars, ${groupDigits(over)} over ` +
    'the limit. Make room, or raise the limit, first.';
  return new AppError('over_budget', message, { used, usedAfter, limit, over });
}

/** For a `catch`: throws the error again, in the words of `doesNotFit` if the batch was too big. */
export function rethrowPlainly(target: Target, error: unknown): never {
  if (!hasCode(error, 'over_budget')) throw error;
  const { used, usedAfter, limit } = error.details;
  const { message } = doesNotFit(target, used, usedAfter, limit);
  throw new AppError('over_budget', message, error.details);
}

function assertPassesScan(steps: readonly Step[], batch: boolean, release: Release): void {
  steps.forEach(({ after = '' }, index) => {
    const hits = scanText(after, release);
    if (hits.length === 0) return;
    const rules = ruleIds(hits);
    const words = hits.map(({ start, end }) => truncate(after.slice(start, end), 60));
    const message =
      `${batch ? `Operation ${index + 1}: ` : ''}Blocked: the content trips the threat scan (${rules.join(', ')}) ` +
      `at ${JSON.stringify(words[0])}, so it would be hidden from the model. Reword it.`;
    throw new Refusal('scan_blocked', message, { rules, operation: index + 1 });
  });
}

function assertNotEmptied(current: readonly string[], outcome: BatchOutcome, payload: Payload, limit: number): void {
  if (!payload.batch || outcome.entries.length > 0 || current.length === 0) return;
  const message =
    `Refusing to empty ${STORES[payload.target].fileName} with a batch. Keep or merge at least one entry. ` +
    "To delete the last one on purpose, send a single 'remove' with no 'operations' list.";
  throw new Refusal('would_empty', message, { usage: shortUsage(countUsed(current), limit) });
}

function assertFits(current: readonly string[], outcome: BatchOutcome, payload: Payload, policy: Policy): void {
  const { limit, role } = policy;
  const used = countUsed(current);
  const usedAfter = countUsed(outcome.entries);
  const mayStayOver = role === 'owner' || outcome.steps.every((step) => step.after === undefined);
  const longest = current.reduce((most, entry) => Math.max(most, countChars(entry)), limit);
  const writesFreeText = findOversized(without(outcome.entries, current), longest) !== undefined;
  if (usedAfter <= limit || (mayStayOver && usedAfter <= used && !writesFreeText)) return;

  const over = usedAfter - limit;
  const message = overflowMessage(payload, outcome.steps, used, usedAfter, limit);
  throw new Refusal('over_budget', message, { used, usedAfter, limit, over, ...storeHints(current, limit) });
}

function overflowMessage(payload: Payload, steps: Step[], used: number, usedAfter: number, limit: number): string {
  const over = groupDigits(usedAfter - limit);
  const only = steps.length === 1 ? steps[0] : undefined;
  if (only?.action === 'add') {
    return (
      `Memory at ${shortUsage(used, limit)} chars; adding this entry (${countChars(only.after ?? '')} chars) ` +
      `would exceed the limit by ${over} chars. Retry as ONE 'operations' batch that removes or shortens (replace) ` +
      `stale entries from current_entries below to free at least ${over} chars AND adds this entry — ` +
      'the limit is checked only on the batch result.'
    );
  }
  const single = only?.action === 'patch' ? 'Patch' : 'Replacement';
  const subject = payload.batch ? `Applying all ${steps.length} operation(s)` : single;
  return (
    `${subject} would put memory at ${shortUsage(usedAfter, limit)} chars, ${over} over the limit. ` +
    `Nothing was saved. Free at least ${over} more chars in the same batch.`
  );
}

function storeHints(entries: readonly string[], limit: number) {
  return { current_entries: [...entries], usage: shortUsage(countUsed(entries), limit) };
}
