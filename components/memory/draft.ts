import { without } from '@/server/rules/memory/changes';
import { cleanEntry, dedupe, hasSeparatorLine } from '@/server/rules/memory/entries';
import { closestEntries } from '@/server/rules/memory/match';
import type { Operation } from '@/server/rules/memory/payload';

/** One card's unsaved change. It names its entry by text, so it stays true however the file moves under it. */
export interface Edit {
  id: string;
  /** The entry that the user began from. Absent for a new one. */
  original?: string;
  /** The file's entries at that time, by which we tell what the agent has written since. */
  known?: string[];
  text: string;
  deleted?: boolean;
}

/** False for a card that was opened and left as it was. */
export function isChange({ original = '', text, deleted }: Edit): boolean {
  return deleted === true || cleanEntry(text) !== original;
}

export type RowState = 'saved' | 'unchanged' | 'edited' | 'added' | 'deleted' | 'conflict';

export interface Row {
  key: string;
  state: RowState;
  /** The entry in the file. In a conflict it is the agent's version, or absent if the agent removed it. */
  entry?: string;
  edit?: Edit;
  fault?: 'separator' | 'blank' | 'duplicate';
}

export interface DraftPlan {
  rows: Row[];
  /** The store as it would be once saved. */
  entries: string[];
  operations: Operation[];
  conflicts: number;
  /** Whether a conflict or a fault must be put right first. */
  blocked: boolean;
}

/** Lays a draft over the file as it is now. */
export function planDraft(entries: readonly string[], edits: readonly Edit[]): DraftPlan {
  const rows = entries.map((entry): Row => {
    const own = edits.filter(({ original }) => original === entry);
    const edit = own.find(isChange) ?? own[0];
    return edit ? editedRow(entry, edit) : { key: entry, state: 'saved', entry };
  });
  for (const edit of edits) {
    if (edit.original === undefined) rows.push(addedRow(entries, edit));
    else if (!isChange(edit) || rows.some((row) => row.edit === edit)) continue;
    else if (!entries.includes(edit.original)) placeConflict(rows, entries, edit.original, edit);
    // A second edit of one entry, as when a discarded draft is brought back. Neither text may be hidden.
    else if (!edit.deleted) rows.push(addedRow(entries, edit));
  }
  const conflicts = rows.filter(({ state }) => state === 'conflict').length;
  return {
    rows,
    entries: dedupe(rows.map(textOnceSaved).filter(Boolean)),
    // Removals go first, so that deleting an entry and adding the same text leaves it there.
    operations: (['deleted', 'edited', 'added'] as const).flatMap((state) =>
      rows.filter((row) => row.state === state).flatMap(toOperation),
    ),
    conflicts,
    blocked: rows.some(blocksSaving),
  };
}

/** The draft once `sent` is in the file. What was typed meanwhile stays, as an edit of the entry that was saved. */
export function afterSaving(edits: readonly Edit[], sent: readonly Edit[], saved: string[]): Edit[] {
  return edits.flatMap((edit) => {
    const was = sent.find(({ id }) => id === edit.id);
    if (!was) return edit;
    if (was.deleted || (was.text === edit.text && !edit.deleted)) return [];
    return { ...edit, original: cleanEntry(was.text) || undefined, known: saved };
  });
}

export function blocksSaving({ state, fault }: Row): boolean {
  return state === 'conflict' || fault === 'separator' || fault === 'blank';
}

function editedRow(entry: string, edit: Edit): Row {
  const text = cleanEntry(edit.text);
  const row = { key: edit.id, entry, edit };
  if (edit.deleted) return { ...row, state: 'deleted' };
  if (text === entry) return { ...row, state: 'unchanged' };
  return { ...row, state: 'edited', fault: text === '' ? 'blank' : hasSeparatorLine(text) ? 'separator' : undefined };
}

function addedRow(entries: readonly string[], edit: Edit): Row {
  const text = cleanEntry(edit.text);
  const fault = hasSeparatorLine(text) ? 'separator' : entries.includes(text) ? 'duplicate' : undefined;
  return { key: edit.id, state: 'added', edit, fault };
}

/** The edit's entry is gone. It takes the place of the entry that the agent seems to have made of it. */
function placeConflict(rows: Row[], entries: readonly string[], original: string, edit: Edit): void {
  const unclaimed = rows.flatMap(({ state, entry }) => (state === 'saved' && entry !== undefined ? [entry] : []));
  const [theirs] = closestEntries(without(unclaimed, edit.known ?? []), original);
  const alreadySo = edit.deleted ? theirs === undefined : entries.includes(cleanEntry(edit.text));
  if (alreadySo) return;
  const row: Row = { key: edit.id, state: 'conflict', entry: theirs, edit };
  if (theirs === undefined) rows.push(row);
  else rows[rows.findIndex(({ entry }) => entry === theirs)] = row;
}

function textOnceSaved({ state, entry = '', edit }: Row): string {
  if (!edit || (state === 'conflict' && edit.deleted)) return entry;
  return edit.deleted ? '' : cleanEntry(edit.text);
}

function toOperation({ state, entry, edit }: Row): Operation[] {
  const content = cleanEntry(edit?.text ?? '');
  if (state === 'deleted') return [{ action: 'remove', old_text: entry, matched_entry: entry }];
  if (state === 'edited') return [{ action: 'replace', old_text: entry, matched_entry: entry, content }];
  return content === '' ? [] : [{ action: 'add', content }];
}
