import type { Problem } from '../errors';
import { runOperations } from '../memory/batch';
import { without } from '../memory/changes';
import { countUsed } from '../memory/entries';
import { isRefusal } from '../memory/refusal';
import { TARGETS, type Target } from '../targets';
import { relateProposals, type Proposed } from './groups';
import { aimsOf } from './review';

interface Proposal extends Proposed {
  target: Target | null;
  createdAt: string;
  status: string;
  reason?: Problem;
  warnings: readonly unknown[];
}

export interface BulkPlan<Item> {
  going: Item[];
  /** Ready, but they would lose text or compete for an entry. With `force` they are going too. */
  doubtful: Item[];
  /** Each fits alone, but not after the older ones. */
  noRoom: Item[];
  sizes: { target: Target; used: number; usedAfter: number; limit: number }[];
}

/** What approving these together would do, oldest first, and what each store would then hold. */
export function planBulkApproval<Item extends Proposal>(
  items: readonly Item[],
  stores: Record<Target, { entries: readonly string[]; limit: number }>,
  force: boolean,
): BulkPlan<Item> {
  const relations = relateProposals(items);
  const doubtful = items.filter(
    ({ status, warnings }, index) => status === 'ready' && (warnings.length > 0 || relations[index]?.competes),
  );
  const skipped = new Set(force ? [] : doubtful);
  const candidates = items
    .filter((item) => !skipped.has(item) && (['ready', 'over_budget'].includes(item.status) || waitsFor(item)))
    .sort((a, b) => a.createdAt.localeCompare(b.createdAt));
  const working = { memory: stores.memory.entries, user: stores.user.entries };
  const going: Item[] = [];
  const noRoom: Item[] = [];
  for (const item of candidates) {
    const { target, status } = item;
    const next = target && tryOn(working[target], { ...item, target }, stores[target].limit);
    const isTooBig = next ? next === 'no_room' : status !== 'ready' && !going.some(({ id }) => id === waitsFor(item));
    if (target && Array.isArray(next)) working[target] = next;
    if (!isTooBig) going.push(item);
    else if (status === 'ready') noRoom.push(item);
  }
  const sizes = TARGETS.filter((target) => candidates.some((item) => item.target === target)).map((target) => {
    const { entries, limit } = stores[target];
    return { target, used: countUsed(entries), usedAfter: countUsed(working[target]), limit };
  });
  return { going, doubtful, noRoom, sizes };
}

/** The older skill write that this one builds on. */
function waitsFor({ reason }: Proposal) {
  return reason?.code === 'skill_waits' ? reason.details.earlier : undefined;
}

/** Undefined if an older one has taken its entry. */
function tryOn(
  entries: readonly string[],
  { target, operations, changes }: Proposal & { target: Target },
  limit: number,
) {
  if (without(aimsOf(changes), entries).length > 0) return undefined;
  try {
    const outcome = runOperations(entries, { target, operations: [...operations], batch: true }, limit);
    const onlyRemoves = outcome.steps.every(({ after }) => after === undefined);
    return onlyRemoves || countUsed(outcome.entries) <= limit ? outcome.entries : 'no_room';
  } catch (error) {
    if (isRefusal(error)) return undefined;
    throw error;
  }
}
