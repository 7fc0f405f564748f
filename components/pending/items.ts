import type { Outputs } from '@/server/api/types';

export type Queue = Outputs['pending']['list'];
export type Item = Queue['items'][number];
export type Store = Queue['stores']['memory'];
/** What items, claims and decisions all tell of their record. */
export type StagedRecord = Pick<
  Item,
  'subsystem' | 'target' | 'origin' | 'summary' | 'operations' | 'skillWrites' | 'raw'
>;

export type Line = { item: Item; grouped: boolean } | { group: string; size: number; competes: boolean };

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
    const heading = { group, size: members.length, competes: members.some((item) => item.competes) };
    return [...(grouped ? [heading] : []), ...members.map((item) => ({ item, grouped }))];
  });
}

/** The one text that best stands for a record in a list. */
export function gistOf(record: StagedRecord & Partial<Pick<Item, 'changes'>>): string {
  const { operations, skillWrites, summary, changes = [] } = record;
  const candidates = [
    ...changes.map(({ after }) => after),
    ...changes.map(({ before }) => before),
    ...operations.map(({ content }) => content),
    ...operations.map(({ old_text, matched_entry }) => matched_entry ?? old_text),
    skillWrites.map(({ name }) => name).join(', '),
    summary,
  ];
  return candidates.find(Boolean) ?? '';
}
