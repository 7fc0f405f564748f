import { cleanEntry, hasSeparatorLine } from './entries';
import { closestEntries, findMatches } from './match';
import type { Action, Operation } from './payload';
import { Refusal } from './refusal';
import { normalizeNewlines, strip, truncate } from '../text';

/** What one operation did. A duplicate add has neither side. */
export interface Step {
  action: Action;
  before?: string;
  after?: string;
}

/** Applies one operation to a working copy, in place. Budgets and scans are the batch's concern. */
export function applyOperation(entries: string[], operation: Operation): Step {
  const { action } = operation;
  if (action === 'add') {
    const after = checkedEntry(requireContent(operation));
    if (entries.includes(after)) return { action };
    entries.push(after);
    return { action, after };
  }
  const before = locateEntry(entries, operation);
  if (action === 'remove') {
    entries.splice(entries.indexOf(before), 1);
    return { action, before };
  }
  const content = requireContent(operation);
  const after = checkedEntry(action === 'patch' ? patch(before, operation.old_text ?? '', content) : content);
  if (action === 'patch' && after === before) {
    throw new Refusal('invalid_args', 'Patch is a no-op: the entry would stay as it is.');
  }
  entries[entries.indexOf(before)] = after;
  return { action, before, after };
}

function requireContent({ action, content = '' }: Operation): string {
  if (strip(content) === '') {
    const hint = action === 'add' ? '' : " To delete an entry, use 'remove'.";
    throw new Refusal('missing_content', `'${action}' needs content that is not blank.${hint}`);
  }
  return content;
}

/** The text as it would be stored, or a refusal if the file could not hold it as one entry. */
export function checkedEntry(text: string): string {
  const entry = cleanEntry(text);
  if (hasSeparatorLine(entry)) {
    const message = 'Content has a line that is only §, which would split the entry. Remove or reword that line.';
    throw new Refusal('invalid_content', message, { cause: 'separator' });
  }
  if (/\p{Surrogate}|\0/u.test(entry)) {
    const message = 'Content holds a NUL or half of a surrogate pair, which a text file cannot store. Remove it.';
    throw new Refusal('invalid_content', message, { cause: 'character' });
  }
  return entry;
}

/** The one entry that an operation aims at. */
export function locateEntry(entries: readonly string[], { action, old_text = '', matched_entry }: Operation): string {
  const oldText = normalizeNewlines(old_text);
  if (strip(oldText) === '' && (matched_entry === undefined || action === 'patch')) {
    throw new Refusal('missing_old_text', `'${action}' needs old_text: a part of the entry, copied exactly.`);
  }
  if (matched_entry !== undefined) {
    if (entries.includes(matched_entry)) return matched_entry;
    const message = `Entry changed since it was staged, or is gone: '${preview(matched_entry)}'.`;
    throw new Refusal('stale_entry', message, closestHint(entries, matched_entry));
  }
  const matches = findMatches(entries, oldText);
  const [match] = matches;
  if (match === undefined) {
    const message = `No entry matched '${preview(strip(oldText))}'. Quote a part of one entry, copied exactly.`;
    throw new Refusal('no_match', message, closestHint(entries, oldText));
  }
  if (matches.length > 1) {
    const message = `Multiple entries matched '${preview(strip(oldText))}'. Quote more of the one you mean.`;
    throw new Refusal('ambiguous', message, { matches: matches.map(preview) });
  }
  return match;
}

function patch(entry: string, oldText: string, content: string): string {
  const span = normalizeNewlines(oldText);
  const start = entry.indexOf(span);
  if (start < 0) {
    const message = `Patch is a no-op: '${preview(span)}' is not in the entry letter for letter. Copy it exactly.`;
    throw new Refusal('invalid_args', message, { closest_entries: [entry] });
  }
  let count = 0;
  for (let at = start; at >= 0; at = entry.indexOf(span, at + 1)) count++;
  if (count > 1) {
    const message = `'${preview(span)}' occurs ${count} times in the entry. Quote a longer span that occurs once.`;
    throw new Refusal('ambiguous', message, { matches: [preview(entry)] });
  }
  return entry.slice(0, start) + content + entry.slice(start + span.length);
}

function closestHint(entries: readonly string[], text: string): { closest_entries?: string[] } {
  const closest = closestEntries(entries, text);
  return closest.length > 0 ? { closest_entries: closest } : {};
}

function preview(text: string): string {
  return truncate(text, 80, '...');
}
