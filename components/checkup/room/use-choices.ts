import { useState } from 'react';
import type { Outputs } from '@/server/api/types';
import { roomOperations } from '@/server/rules/checkup/batch';
import { toProblem, type Problem } from '@/server/rules/errors';
import { runOperations } from '@/server/rules/memory/batch';
import { countUsed } from '@/server/rules/memory/entries';
import type { Operation } from '@/server/rules/memory/payload';

export type RoomPlan = Outputs['doctor']['planRoom'];

/** One thing that could be done to one or more entries. `text` is for a merge, the other two for a skill. */
export interface Option {
  id: string;
  kind: 'merge' | 'skill' | 'provider' | 'remove';
  entries: string[];
  text: string;
  name: string;
  description: string;
}

export type Choices = ReturnType<typeof useChoices>;

export const BLANK = { text: '', name: '', description: '' };

/** What the owner has ticked and edited, and what the store would be after it. */
export function useChoices(plan: RoomPlan, operations: readonly Operation[]) {
  const [edited, setEdited] = useState<Record<string, Option>>({});
  const [ids, setIds] = useState<string[]>([]);
  const waiting = tryOperations(plan, operations);
  // An entry that the waiting write changes, or that the agent has changed meanwhile, is not on offer.
  const free = plan.entries.filter((entry) => waiting.entries.includes(entry));
  const isPossible = ({ entries }: { entries: readonly string[] }) => entries.every((entry) => free.includes(entry));
  const chosen = ids.flatMap((id) => edited[id] ?? []).filter(isPossible);
  const of = (kind: Option['kind']) => chosen.filter((option) => option.kind === kind);
  const batch = {
    merges: of('merge').map(({ entries, text }) => ({ entries, text })),
    skills: of('skill').map(({ entries: [entry = ''], name, description }) => ({ entry, name, description })),
    toProvider: of('provider').flatMap(({ entries }) => entries),
    remove: of('remove').flatMap(({ entries }) => entries),
    operations: [...operations],
  };
  const leaving = chosen.flatMap(({ kind, entries }) => (kind === 'merge' ? [] : entries));
  const after = tryOperations(plan, roomOperations({ ...batch, leaving }));

  /** Choosing or editing an option drops any other that needs one of its entries. */
  function choose(option: Option) {
    const overlaps = ({ entries }: Option) => entries.some((entry) => option.entries.includes(entry));
    setEdited({ ...edited, [option.id]: option });
    setIds([...chosen.filter((other) => !overlaps(other)).map(({ id }) => id), option.id]);
  }

  return {
    free,
    chosen,
    batch,
    entriesAfter: after.entries,
    usedAfter: countUsed(after.entries),
    problem: after.problem,
    isPossible,
    choose,
    drop: (id: string) => setIds(ids.filter((other) => other !== id)),
    isChosen: (id: string) => chosen.some((option) => option.id === id),
    withEdits: (option: Option) => edited[option.id] ?? option,
  };
}

function tryOperations(
  { entries, target, limit }: RoomPlan,
  operations: readonly Operation[],
): { entries: string[]; problem?: Problem } {
  try {
    return runOperations(entries, { target, operations: [...operations], batch: false }, limit);
  } catch (error) {
    return { entries, problem: toProblem(error) };
  }
}
