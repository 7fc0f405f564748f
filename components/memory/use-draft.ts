import { useMemo, useState } from 'react';
import type { Target } from '@/server/rules/targets';
import { useProfiles } from '../lib/profile';
import { planDraft, type Edit } from './draft';
import { addToDraft, updateDraft, useDraftEdits } from './draft-store';

export type Draft = ReturnType<typeof useDraft>;

/** The current profile's draft for one store, laid over `entries`, with the ways to change it. */
export function useDraft(target: Target, entries: string[]) {
  const { path } = useProfiles().current;
  const edits = useDraftEdits(path, target);
  const [focusedId, setFocusedId] = useState<string>();
  const plan = useMemo(() => planDraft(entries, edits), [entries, edits]);
  const change = (id: string, fields: Partial<Edit>) =>
    updateDraft(path, target, (all) => all.map((edit) => (edit.id === id ? { ...edit, ...fields } : edit)));
  return {
    ...plan,
    edits,
    /** The edit that was just begun here, whose card takes the focus. */
    focusedId,
    add: (text = '') => setFocusedId(addToDraft(path, target, text)),
    begin: (original: string, deleted = false) =>
      setFocusedId(addToDraft(path, target, original, { original, known: entries, deleted })),
    change,
    /** Settles a conflict in the user's favour: over the agent's version if one is given, or else as a new entry. */
    rebase: (id: string, original?: string) => change(id, { original, known: entries }),
    drop: (dropped: readonly Edit[]) =>
      updateDraft(path, target, (all) => all.filter((edit) => !dropped.some(({ id }) => id === edit.id))),
    /** After the operations were saved some other way. An edit in conflict was not among them, so it stays. */
    dropSaved: () =>
      updateDraft(path, target, (all) =>
        all.filter(({ id }) => plan.rows.some((row) => row.key === id && row.state === 'conflict')),
      ),
    putBack: (dropped: readonly Edit[]) => updateDraft(path, target, (all) => [...dropped, ...all]),
  };
}
