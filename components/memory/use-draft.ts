import { useTranslations } from 'next-intl';
import { useCallback, useEffect, useMemo, useState } from 'react';
import { toast } from 'sonner';
import type { Target } from '@/server/rules/targets';
import { useIsUnstored } from '../lib/browser-store';
import { useProfiles } from '../lib/profile';
import { afterSaving, isChange, planDraft, type Edit } from './draft';
import { addToDraft, draftKey, updateDraft, useDraftEdits } from './draft-store';

export type Draft = ReturnType<typeof useDraft>;

/** The current profile's draft for one store, laid over `entries`, with the ways to change it. */
export function useDraft(target: Target, entries: string[]) {
  const t = useTranslations('memory.save');
  const { path } = useProfiles().current;
  const edits = useDraftEdits(path, target);
  const [focusedId, setFocusedId] = useState<string>();
  const plan = useMemo(() => planDraft(entries, edits), [entries, edits]);
  const change = (id: string, fields: Partial<Edit>) =>
    updateDraft(path, target, (all) => all.map((edit) => (edit.id === id ? { ...edit, ...fields } : edit)));
  const drop = useCallback(
    (dropped: readonly Edit[]) =>
      updateDraft(path, target, (all) => all.filter((edit) => !dropped.some(({ id }) => id === edit.id))),
    [path, target],
  );
  // An edit that the file has caught up with has no card, and would come back as a conflict at the next change.
  useEffect(() => {
    const settled = edits.filter((edit) => !plan.rows.some((row) => row.edit === edit));
    // Another tab's copy of the file may be older, and would not know an entry that was just opened here.
    if (settled.length > 0 && document.hasFocus()) drop(settled);
  }, [edits, plan, drop]);
  return {
    ...plan,
    edits,
    /** The browser would not store the draft, so it lasts only as long as this page. */
    unstored: useIsUnstored(draftKey(path, target)),
    /** The edit that was just begun here, whose card takes the focus. */
    focusedId,
    add: () => setFocusedId(addToDraft(path, target, '')),
    begin: (original: string, deleted = false) =>
      setFocusedId(addToDraft(path, target, original, { original, known: entries, deleted })),
    change,
    /** Settles a conflict in the user's favour: over the agent's version if one is given, or else as a new entry. */
    rebase: (id: string, original?: string) => change(id, { original, known: entries }),
    drop,
    /** After this draft was saved, though more may have been typed since. */
    markSaved: () => updateDraft(path, target, (all) => afterSaving(all, edits, plan.entries)),
    /** After the operations were saved some other way. An edit in conflict was not among them, so it stays. */
    dropSaved: () => drop(plan.rows.flatMap(({ state, edit }) => (edit && state !== 'conflict' ? edit : []))),
    /** Drops edits at the user's wish, and offers to bring back any that took work. */
    discard(dropped: readonly Edit[]) {
      drop(dropped);
      if (dropped.length === 1 && !dropped.some((edit) => isChange({ ...edit, deleted: false }))) return;
      const onClick = () => updateDraft(path, target, (all) => [...dropped, ...all]);
      toast(t('discarded'), { action: { label: t('bringBack'), onClick }, duration: 10_000 });
    },
  };
}
