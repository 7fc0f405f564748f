import { amendQuoted } from '@/server/rules/meaning/amend';
import { findLostParts } from '@/server/rules/meaning/loss';
import { applyOperation, type Step } from '@/server/rules/memory/operation';
import type { Operation } from '@/server/rules/memory/payload';
import { isRefusal } from '@/server/rules/memory/refusal';
import { netChanges } from '@/server/rules/pending/review';

/** One part of a proposal, as the owner edits it: always a whole entry. */
export interface Part {
  action: 'add' | 'replace' | 'remove';
  /** The entry that it changes. Absent for an add, and until a stale part is given a new aim. */
  aim?: string;
  text: string;
  /** What a `replace` or a `remove` quoted, by which its loss is judged. */
  quoted?: string;
  /** The operation that found no entry. */
  missed?: Operation;
  skipped?: boolean;
}

export interface Amendment {
  parts: Part[];
  /** Other entries that are shortened, or removed if null, to make room. */
  room: ReadonlyMap<string, string | null>;
}

export function startAmendment(entries: readonly string[], operations: readonly Operation[]): Amendment {
  const working = [...entries];
  const steps: Step[] = [];
  const quotes = new Map<string | undefined, string | undefined>();
  const unresolved: Part[] = [];
  for (const operation of operations) {
    const step = tryOperation(working, operation);
    if (step?.before === undefined && step?.after === undefined) unresolved.push(unresolvedPart(operation));
    else if (step) steps.push(step);
    if (step && ['replace', 'remove'].includes(operation.action)) quotes.set(step.before, operation.old_text);
  }
  const parts = netChanges(steps).map(({ before, after }): Part => {
    const action = before === undefined ? 'add' : after === undefined ? 'remove' : 'replace';
    return { action, aim: before, text: after ?? '', quoted: quotes.get(before) };
  });
  return { parts: [...parts, ...unresolved], room: new Map() };
}

/** Points a part at another entry. A patch has no whole text of its own, so it starts from that entry. */
export function aimPart(part: Part, aim: string): Part {
  const { action, old_text = '', content = '' } = part.missed ?? {};
  const text = action === 'patch' ? aim.replace(old_text, () => content) : part.text;
  return { ...part, action: part.action === 'remove' ? 'remove' : 'replace', aim, text };
}

/** Reads each lossy `replace` or `remove` as the correction that it was probably meant to be. */
export function keepTheRest({ parts, room }: Amendment): Amendment {
  const texts = parts.flatMap(({ text }) => text || []);
  const mend = (part: Part): Part => {
    const { aim: entry, quoted, text } = part;
    if (entry === undefined || quoted === undefined || findLostParts({ entry, quoted, texts }).length === 0)
      return part;
    const amended = amendQuoted(entry, quoted, text);
    return amended === '' ? part : { ...part, action: 'replace', text: amended };
  };
  return { parts: parts.map(mend), room };
}

export function needsAim({ action, aim, skipped }: Part, entries: readonly string[]): boolean {
  return action !== 'add' && !skipped && (aim === undefined || !entries.includes(aim));
}

/** One batch, pinned to the entries as the owner saw them. Room is made only from entries that are still there. */
export function toOperations({ parts, room }: Amendment, entries: readonly string[]): Operation[] {
  const pin = (entry = '', quoted = entry) => ({ old_text: quoted, matched_entry: entry });
  const freeing = [...room]
    .filter(([entry, text]) => text !== entry && entries.includes(entry) && !parts.some(({ aim }) => aim === entry))
    .map(([entry, text]): Operation =>
      text === null ? { action: 'remove', ...pin(entry) } : { action: 'replace', content: text, ...pin(entry) },
    );
  const proposed = parts.flatMap(({ action, aim, text, quoted, skipped }): Operation[] => {
    if (skipped) return [];
    if (action === 'add') return [{ action, content: text }];
    return [action === 'remove' ? { action, ...pin(aim, quoted) } : { action, content: text, ...pin(aim, quoted) }];
  });
  return [...freeing, ...proposed];
}

function tryOperation(entries: string[], operation: Operation): Step | undefined {
  try {
    return applyOperation(entries, operation);
  } catch (error) {
    if (isRefusal(error)) return undefined;
    throw error;
  }
}

function unresolvedPart(operation: Operation): Part {
  const { action, content: text = '', old_text } = operation;
  if (action === 'add') return { action, text };
  const quoted = action === 'replace' ? old_text : undefined;
  return { action: action === 'remove' ? 'remove' : 'replace', text, quoted, missed: operation };
}
