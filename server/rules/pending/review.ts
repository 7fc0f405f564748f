import { toProblem, type Problem } from '../errors';
import { amendQuoted } from '../meaning/amend';
import { parse, shareIn } from '../meaning/fact';
import { findLostParts, joinParts, type LostPart } from '../meaning/loss';
import { applyBatch, runOperations, type BatchOutcome, type StoreRules } from '../memory/batch';
import type { EntryChange } from '../memory/changes';
import { countUsed, dedupe } from '../memory/entries';
import { closestEntries, findMatches, wordSet } from '../memory/match';
import type { Step } from '../memory/operation';
import type { Operation, Payload } from '../memory/payload';
import { isRefusal, Refusal } from '../memory/refusal';
import { scanText } from '../memory/scan';
import type { Release } from '../release';
import { STORES } from '../targets';
import { groupDigits, truncate } from '../text';

export const PENDING_STATUSES = ['ready', 'stale', 'over_budget', 'blocked', 'unsupported', 'invalid'] as const;
export type PendingStatus = (typeof PENDING_STATUSES)[number];

export interface LossWarning {
  code: 'drops_rest' | 'empties_store' | 'overwrites_newer';
  message: string;
  /** For `drops_rest`, the text that would be lost. For `overwrites_newer`, the files. */
  dropped: string[];
  /** Those of `dropped` that may still be there in other words. */
  unsure?: string[];
}

/** What a proposal would do to a store as it is now. */
export interface Review {
  status: PendingStatus;
  /** Why it is not ready. Approving it fails with this error. */
  reason?: Problem;
  /** Whole entries, before and after. Empty when the operations cannot run, or would change nothing. */
  changes: EntryChange[];
  warnings: LossWarning[];
  /** What the warning is made of, for a better judge to look at. */
  losses?: LostPart[];
  /** For a stale proposal, the entries that it may have meant. */
  closest: string[];
  /** Absent when the operations cannot run. */
  outcome?: BatchOutcome;
  usedAfter: number | null;
}

const MAX_CLOSEST = 3;
const RESEMBLANCE = 0.3;
const MERGED_SHARE = 0.3;

/** Judges as Hermes would, except that emptying the store is a warning: a person is looking. */
export function reviewProposal(entries: readonly string[], payload: Payload, { limit, release }: StoreRules): Review {
  let outcome: BatchOutcome;
  try {
    outcome = runOperations(entries, payload, limit);
  } catch (error) {
    if (!isRefusal(error)) throw error;
    return reviewFailure(entries, payload, error);
  }
  const review: Review = {
    status: 'ready',
    changes: netChanges(outcome.steps),
    ...reviewLoss(entries, payload, outcome),
    closest: [],
    outcome,
    usedAfter: countUsed(outcome.entries),
  };
  try {
    // Only a batch is refused for emptying the store.
    applyBatch(entries, { ...payload, batch: false }, { limit, release, role: 'agent' });
    return review;
  } catch (error) {
    if (!isRefusal(error)) throw error;
    const status = error.code === 'over_budget' ? 'over_budget' : 'blocked';
    return { ...review, status, reason: policyReason(error, payload, outcome, release) };
  }
}

/** The review of something that cannot even be tried. */
export function unreviewable(status: PendingStatus, reason: Problem): Review {
  return { status, reason, changes: [], warnings: [], closest: [], usedAfter: null };
}

/** The existing entries that a proposal edits or removes. */
export function aimsOf(changes: readonly EntryChange[]): string[] {
  return changes.flatMap(({ before }) => before ?? []);
}

/** One change for each entry, however many steps of a batch it went through. */
export function netChanges(steps: readonly Step[]): EntryChange[] {
  const changes: EntryChange[] = [];
  for (const { before, after } of steps) {
    const earlier = before === undefined ? undefined : changes.find((change) => change.after === before);
    if (earlier) earlier.after = after;
    else changes.push({ before, after });
  }
  return changes.filter(({ before, after }) => before !== after);
}

/** The proposal with each lossy step changed to touch only the part that it quotes. */
export function keepingRest({ operations }: Payload, { losses = [], outcome }: Review): Operation[] | undefined {
  if (losses.length === 0) return undefined;
  return operations.map((operation, index) => {
    const { before: entry = '' } = outcome?.steps[index] ?? {};
    if (!losses.some((part) => part.entry === entry)) return operation;
    const replacement = operation.action === 'replace' ? operation.content : '';
    const content = amendQuoted(entry, operation.old_text ?? '', replacement);
    return content === '' ? operation : { ...operation, action: 'replace', matched_entry: entry, content };
  });
}

export function lossWarnings(losses: readonly LostPart[]): LossWarning[] {
  if (losses.length === 0) return [];
  const sure = joinParts(losses.filter(({ isSure }) => isSure));
  const unsure = joinParts(losses.filter(({ isSure }) => !isSure));
  const message = [
    'This changes the whole entry, not only the part that it quotes.',
    ...(sure.length > 0 ? [`It drops: ${sure.map(quote).join(', ')}`] : []),
    ...(unsure.length > 0 ? [`Is this still there? ${unsure.map(quote).join(', ')}`] : []),
  ];
  return [{ code: 'drops_rest', message: message.join(' '), dropped: [...sure, ...unsure], unsure }];
}

function reviewLoss(
  entries: readonly string[],
  payload: Payload,
  outcome: BatchOutcome,
): Pick<Review, 'warnings' | 'losses'> {
  if (payload.batch && entries.length > 0 && outcome.entries.length === 0) {
    const message = `This batch would empty ${STORES[payload.target].fileName}.`;
    return { warnings: [{ code: 'empties_store', message, dropped: [] }] };
  }
  const written = netChanges(outcome.steps).flatMap(({ after }) => after ?? []);
  const losses = outcome.steps.flatMap(({ action, before: entry = '', after }, index) => {
    const { old_text: quoted = action === 'remove' ? entry : '' } = payload.operations[index] ?? {};
    if (action === 'replace')
      return findLostParts({ entry, quoted, texts: [...new Set([after ?? '', ...written])], staying: outcome.entries });
    if (action !== 'remove') return [];
    // In a merge, the quote only points at the entry, all of which is meant to live on.
    const merged = written.filter((text) => shareIn(parse(text), parse(entry)) >= MERGED_SHARE);
    return findLostParts({ entry, quoted, texts: merged, staying: outcome.entries });
  });
  return { warnings: lossWarnings(losses), losses };
}

function reviewFailure(entries: readonly string[], payload: Payload, refusal: Refusal): Review {
  const number = Number(refusal.details.operation);
  const operation: Partial<Operation> = payload.operations[number - 1] ?? {};
  const { old_text: oldText = '', matched_entry: pin, content = '' } = operation;
  const text = truncate(refusal.code === 'stale_entry' ? (pin ?? '') : oldText, 120);
  const messages: Partial<Record<Refusal['code'], string>> = {
    no_match: `No entry holds "${text}". It was changed or removed, or never existed.`,
    stale_entry: `The entry that this was written for has since been changed or removed: "${text}".`,
    ambiguous: `"${text}" is found in more than one place, so there is no telling which was meant.`,
    invalid_args: `The patch would change nothing: "${text}" is not in the entry letter for letter, or equals its new text.`,
  };
  const message = messages[refusal.code];
  const details = { operation: number, text, cause: refusal.details.cause };
  if (message === undefined) return unreviewable('invalid', { code: refusal.code, message: refusal.message, details });

  const candidates = [
    ...(oldText.trim() === '' ? [] : findMatches(entries, oldText)),
    ...resembling(entries, pin ?? oldText),
    ...resembling(entries, content),
  ];
  const closest = dedupe(candidates).slice(0, MAX_CLOSEST);
  return { ...unreviewable('stale', { code: refusal.code, message, details }), closest };
}

/** Sharing only a digit or a "the" is not enough to be offered as an aim. */
function resembling(entries: readonly string[], text: string): string[] {
  if (text === '') return [];
  const words = [...wordSet(text)];
  const length = (some: string[]) => some.join('').length;
  return closestEntries(entries, text).filter((entry) => {
    const theirs = wordSet(entry);
    return length(words.filter((word) => theirs.has(word))) >= RESEMBLANCE * length(words);
  });
}

/** The rules word their refusals for a model. These are for a person. */
function policyReason(refusal: Refusal, payload: Payload, outcome: BatchOutcome, release: Release): Problem {
  const { current_entries, usage, ...details } = refusal.details;
  if (refusal.code === 'over_budget') {
    const message =
      `${STORES[payload.target].fileName} would be ${groupDigits(Number(details.over))} characters over its limit of ` +
      `${groupDigits(Number(details.limit))}. Shorten this or other entries, or raise the limit.`;
    return { code: refusal.code, message, details };
  }
  if (refusal.code !== 'scan_blocked') return toProblem(refusal);
  const entry = outcome.steps[Number(details.operation) - 1]?.after ?? '';
  const [hit] = scanText(entry, release);
  const isInvisible = hit?.rule.startsWith('invisible_unicode_');
  const text = isInvisible ? (hit?.rule.split('_').at(-1) ?? '') : truncate(entry.slice(hit?.start, hit?.end), 60);
  const message = `Hermes's threat scan would refuse it for "${text}" (${hit?.rule}). Reword it.`;
  return { code: refusal.code, message, details: { ...details, text } };
}

function quote(text: string): string {
  return `"${truncate(text, 200)}"`;
}
