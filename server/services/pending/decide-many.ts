import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { hasCode, newProblem, toProblem, type Problem } from '@/server/rules/errors';
import { planBulkApproval } from '@/server/rules/pending/bulk';
import { relateProposals } from '@/server/rules/pending/groups';
import type { Context } from '../context';
import { approvePending } from './approve-pending';
import { listPending } from './list-pending';
import { rejectPending } from './reject-pending';
import type {
  ApproveAllInput,
  BulkPreview,
  BulkReport,
  Decided,
  PendingItem,
  PendingList,
  RejectAllInput,
  RejectInput,
  Selection,
} from './schemas';

type Result = BulkReport['results'][number];

export type Progress = (done: number, total: number) => void;

interface Chosen {
  request: RejectInput & { action: string };
  /** Absent if the id is not in the queue. Deciding it then says why. */
  item?: PendingItem;
}

/** What `approveAll` would do to the stores as they are now. Changes nothing. */
export async function previewApproveAll(ctx: Context, input: ApproveAllInput): Promise<BulkPreview> {
  const list = await listPending(ctx, input);
  const items = choose(list, input).flatMap(({ item }) => item ?? []);
  const { going, noRoom, sizes } = planBulkApproval(items, list.stores, input.force);
  return { going: going.map(({ id }) => id), noRoom: noRoom.map(({ id }) => id), sizes };
}

/** One action with one undo. Oldest first, past any failure. Unless forced, it leaves alone whatever needs a person's judgement. */
export async function approveAll(ctx: Context, input: ApproveAllInput, onProgress?: Progress): Promise<BulkReport> {
  const chosen = choose(await listPending(ctx, input), input);
  // Picking one of two rivals is a choice, so only rivals that were both picked compete.
  const items = chosen.flatMap(({ item }) => item ?? []);
  const relations = new Map(relateProposals(items).map((relation, index) => [items[index], relation]));
  const approved = new Set<string>();
  // Waiting out the same held lock once for each of a thousand records would take hours.
  const lockedOut = new Map<string | null | undefined, Problem>();
  const results: Result[] = [];
  for (const { request, item } of chosen) {
    onProgress?.(results.length, chosen.length);
    const { id } = request;
    const { competes, duplicateOf } = relations.get(item) ?? {};
    if (competes && !input.force && item?.status === 'ready') {
      results.push({ id, outcome: 'skipped', reason: competing(item) });
      continue;
    }
    const timeout = lockedOut.get(item?.target);
    const result: Result = timeout
      ? { id, outcome: 'failed', reason: timeout }
      : await attempt(id, () => approvePending(ctx, { ...request, refuseLoss: !input.force }));
    if (result.reason?.code === 'lock_timeout') lockedOut.set(item?.target, result.reason);
    if (result.outcome === 'approved') approved.add(id);
    const isSpentTwin = result.outcome === 'failed' && duplicateOf !== undefined && approved.has(duplicateOf);
    results.push(isSpentTwin ? { id, outcome: 'skipped', reason: duplicate(id, duplicateOf) } : result);
  }
  return { results };
}

export async function rejectAll(ctx: Context, input: RejectAllInput, onProgress?: Progress): Promise<BulkReport> {
  const chosen = choose(await listPending(ctx, input), input).filter(
    ({ item }) => !input.onlyStale || item?.status === 'stale',
  );
  const results: Result[] = [];
  for (const { request } of chosen) {
    onProgress?.(results.length, chosen.length);
    const { id } = request;
    const last = results.at(-1);
    results.push(
      last?.reason?.code === 'lock_timeout' ? { ...last, id } : await attempt(id, () => rejectPending(ctx, request)),
    );
  }
  return { results };
}

function choose(list: PendingList, { profile, subsystem, items }: Selection): Chosen[] {
  const action = randomUUID();
  if (!items) {
    const queue = subsystem === 'memory' ? list.items : list.skills;
    return queue.map((item) => ({ request: { profile, id: item.id, subsystem, action }, item }));
  }
  const listed = new Map([...list.items, ...list.skills].map((item) => [`${item.subsystem}/${item.id}`, item]));
  const chosen = [...new Map(items.map((wanted) => [`${wanted.subsystem}/${wanted.id}`, wanted])).values()].map(
    (wanted) => ({
      request: { ...wanted, profile, action },
      item:
        listed.get(`${wanted.subsystem ?? 'memory'}/${wanted.id}`) ??
        listed.get(`${wanted.subsystem ?? 'skills'}/${wanted.id}`),
    }),
  );
  const places = new Map<PendingItem | undefined, number>([...listed.values()].map((item, index) => [item, index]));
  return chosen.sort((a, b) => (places.get(a.item) ?? -1) - (places.get(b.item) ?? -1));
}

async function attempt(id: string, decide: () => Promise<Decided>): Promise<Result> {
  // A long run must not starve the server's other requests, nor another process that polls for history's lock.
  await sleep(1);
  try {
    const { outcome, decision } = await decide();
    return { id, outcome: outcome === 'approved' ? 'approved' : 'rejected', decision };
  } catch (error) {
    return { id, outcome: hasCode(error, 'pending_lossy') ? 'skipped' : 'failed', reason: toProblem(error) };
  }
}

function competing({ id, warnings }: PendingItem): Problem {
  const message = ['It competes with another proposal for the same entry.', ...warnings.map((loss) => loss.message)];
  return newProblem('pending_competes', message.join(' '), { id });
}

function duplicate(id: string, twin: string): Problem {
  return newProblem('pending_duplicate', `It repeats ${twin}, which was just approved.`, { id, twin });
}
