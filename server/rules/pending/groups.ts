import type { EntryChange } from '../memory/changes';
import type { Operation } from '../memory/payload';
import { aimsOf } from './review';

export interface Proposed {
  id: string;
  target: string | null;
  changes: readonly EntryChange[];
  operations: readonly Operation[];
}

export interface Relation {
  /** The id of the oldest proposal that it is tied to, by an entry or as a duplicate. Absent if it stands alone. */
  group?: string;
  /** An older proposal that would do exactly the same. */
  duplicateOf?: string;
  /** Another proposal would do something else to one of its entries. */
  competes: boolean;
}

/** How proposals, given oldest first, bear on each other. One relation for each, in linear time. */
export function relateProposals(proposals: readonly Proposed[]): Relation[] {
  const parents = proposals.map((_, index) => index);
  const rootOf = (start: number): number => {
    let index = start;
    while (parents[index] !== index) index = parents[index] ?? index;
    return (parents[start] = index);
  };
  const firstWithKey = new Map<string, number>();
  const tie = (key: string, index: number): number => {
    const first = firstWithKey.get(key) ?? index;
    firstWithKey.set(key, first);
    const roots = [rootOf(first), rootOf(index)];
    parents[Math.max(...roots)] = Math.min(...roots);
    return first;
  };

  const contested = new Set<string>();
  const twins: number[] = [];
  proposals.forEach((proposal, index) => {
    twins.push(proposal.operations.length === 0 ? index : tie(effectKey(proposal), index));
    for (const key of aimKeys(proposal)) {
      if (twins[tie(key, index)] !== twins[index]) contested.add(key);
    }
  });

  const grouped = new Set(proposals.flatMap((_, index) => (rootOf(index) === index ? [] : rootOf(index))));
  return proposals.map((proposal, index) => ({
    group: grouped.has(rootOf(index)) ? proposals[rootOf(index)]?.id : undefined,
    duplicateOf: twins[index] === index ? undefined : proposals[twins[index] ?? index]?.id,
    competes: aimKeys(proposal).some((key) => contested.has(key)),
  }));
}

function effectKey({ target, changes, operations }: Proposed): string {
  return JSON.stringify(['effect', target, changes.length > 0 ? changes : operations]);
}

function aimKeys({ target, changes }: Proposed): string[] {
  return aimsOf(changes).map((entry) => `aim:${target}:${entry}`);
}
