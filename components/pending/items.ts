import { useQuery } from '@tanstack/react-query';
import type { Outputs } from '@/server/api/types';
import { trpc } from '../lib/api';

export type Queue = Outputs['pending']['list'];
export type Item = Queue['items'][number];
export type Store = Queue['stores']['memory'];
/** What items, claims and decisions all tell of their record. */
export type StagedRecord = Pick<
  Item,
  'subsystem' | 'target' | 'origin' | 'summary' | 'operations' | 'skillWrites' | 'raw'
>;

export type GroupKind = 'rivals' | 'duplicates' | 'skill';
export type Line = { item: Item; grouped: boolean } | { group: string; size: number; kind: GroupKind };

/** For a decision's action. It needs the new queue, and not what a model has to say about the next item. */
export const QUEUE_ONLY = { waitFor: trpc.pending.list.queryFilter() };

export function keyOf({ subsystem, id }: Pick<Item, 'subsystem' | 'id'>): string {
  return subsystem === 'memory' ? id : `skills/${id}`;
}

/** Names an item to the server as it is shown, so that a change since then is refused. */
export function asSeen({ id, subsystem, seen }: Item) {
  return { id, subsystem, seen };
}

export function isEditable(item: Item): boolean {
  return item.operations.length > 0;
}

/** The positions of the skill writes that save a text. */
export function editableSkillWrites({ skillWrites }: Item): number[] {
  return skillWrites.flatMap(({ action }, index) => (action === 'delete' || action === 'remove_file' ? [] : index));
}

/** Oldest first, except that a group's members follow its oldest one, under a heading. */
export function layOutQueue({ items, skills }: Pick<Queue, 'items' | 'skills'>): Line[] {
  const groups = new Map<string, Item[]>();
  for (const item of [...items, ...skills].sort((a, b) => Date.parse(a.createdAt) - Date.parse(b.createdAt))) {
    const name = item.group ?? keyOf(item);
    const members = groups.get(name) ?? [];
    members.push(item);
    groups.set(name, members);
  }
  return [...groups].flatMap(([group, members]): Line[] => {
    const grouped = members.length > 1;
    const heading = { group, size: members.length, kind: kindOfGroup(members) };
    return [...(grouped ? [heading] : []), ...members.map((item) => ({ item, grouped }))];
  });
}

function kindOfGroup(members: readonly Item[]): GroupKind {
  if (members[0]?.subsystem === 'skills') return 'skill';
  return members.some((item) => item.competes) ? 'rivals' : 'duplicates';
}

/** The one text that best stands for a record in a list. */
export function gistOf(record: StagedRecord & Partial<Pick<Item, 'changes'>>): string {
  const { operations, skillWrites, summary, changes = [] } = record;
  const candidates = [
    ...changes.map(({ after }) => after),
    ...changes.map(({ before }) => before),
    ...operations.map(({ content }) => content),
    ...operations.map(({ old_text, matched_entry }) => matched_entry ?? old_text),
    skillWrites.map(({ action, name, after }) => (action === 'patch' && after ? `${name}: ${after}` : name)).join(', '),
    summary,
  ];
  return candidates.find(Boolean) ?? '';
}

export function usePendingCounts() {
  return useQuery(trpc.pending.counts.queryOptions()).data;
}
