import { useTranslations } from 'next-intl';
import { useState } from 'react';
import { toast } from 'sonner';
import type { Inputs, Outputs } from '@/server/api/types';
import type { Operation } from '@/server/rules/memory/payload';
import { trpc, useAction } from '../lib/api';
import { problemOf } from '../lib/problems';
import { useProfile } from '../lib/profile';
import { asSeen, keyOf, QUEUE_ONLY, type Item } from './items';
import type { Cursor } from './use-cursor';

/** One toast that is replaced, so that clearing a long queue does not pile them up. */
const TOAST = { id: 'pending-decision', duration: 8000 };

/** Deciding one item at a time, and taking back the actions made on this page, latest first. */
export function useDecisions(cursor: Cursor, onDecided: (key: string) => void) {
  const t = useTranslations('pending.toast');
  const profile = useProfile();
  const [made, setMade] = useState<number[]>([]);
  const forget = (id: number) => setMade((ids) => ids.filter((other) => other !== id));

  const undoing = useAction(trpc.pending.undo, {
    ...QUEUE_ONLY,
    // One that failed stays next in line, so that a second try cannot hit an earlier action instead.
    onError: (error, { id }) => void (problemOf(error)?.code === 'decision_undone' && forget(id)),
    onSuccess({ id, recordId, subsystem, returned }) {
      forget(id);
      cursor.goTo(keyOf({ id: recordId, subsystem }));
      toast.success(t('putBack', { count: returned.length }), { ...TOAST, action: undefined });
    },
  });
  function undo(id = made.at(-1)) {
    if (id === undefined) return void toast(t('nothingToUndo'), { ...TOAST, action: undefined });
    undoing.mutate({ profile, id, together: true });
  }
  function announce(message: string, decision: number) {
    setMade((ids) => [...ids, decision]);
    toast.success(message, { ...TOAST, action: { label: t('undo'), onClick: () => undo(decision) } });
  }

  const callbacks = {
    ...QUEUE_ONLY,
    onSuccess(decided: Outputs['pending']['approve']) {
      onDecided(keyOf(decided));
      const isSkill = decided.outcome === 'approved' && decided.subsystem === 'skills';
      announce(t(isSkill ? 'skillChanged' : decided.outcome), decided.decision);
    },
    onError: cursor.stay,
  };
  const approving = useAction(trpc.pending.approve, callbacks);
  const rejecting = useAction(trpc.pending.reject, callbacks);
  const busy = approving.isPending || rejecting.isPending || undoing.isPending;

  return {
    /** The item whose approval is under way. */
    current: approving.isPending ? approving.variables.id : undefined,
    /** The next item may show before the last decision has settled. No other is taken until then. */
    busy,
    approving: approving.isPending,
    rejecting: rejecting.isPending,
    approve(
      item: Item,
      edit?: Pick<Inputs['pending']['approve'], 'skillEdit' | 'nearest'> & { operations?: Operation[] },
    ) {
      if (busy) return;
      cursor.expectToLeave();
      approving.mutate({ profile, ...asSeen(item), ...edit });
    },
    reject(item: Item) {
      if (busy) return;
      cursor.expectToLeave();
      rejecting.mutate({ profile, ...asSeen(item) });
    },
    /** Says that an action is done, and makes it the next to be undone. Any one of its decisions stands for it. */
    announce,
    undoLatest() {
      if (!busy) undo();
    },
  };
}

export type Decisions = ReturnType<typeof useDecisions>;
