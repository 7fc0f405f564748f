import type { Database } from '@/server/storage/database';
import type { Context } from '../../context';
import type { SideEffect } from '../../feature';

/** An action's switching of one side effect. `subject` is an id in the records of the feature that owns the kind. */
export interface Switch {
  kind: string;
  subject: number;
  on: boolean;
}

export function listSwitches(database: Database, action: string): Promise<Switch[]> {
  const select = { kind: true, subject: true, on: true };
  return database.actionEffect.findMany({ where: { action }, orderBy: { id: 'asc' }, select });
}

/** The first action to have switched it, which is the one that it came from. */
export async function findActionOf(database: Database, kind: string, subject: number): Promise<string | undefined> {
  return (await database.actionEffect.findFirst({ where: { kind, subject }, orderBy: { id: 'asc' } }))?.action;
}

/** Pairs each switch with its side effect, and leaves out those that are gone. */
export async function loadSideEffects(
  ctx: Context,
  switches: readonly Switch[],
): Promise<(Switch & { effect: SideEffect })[]> {
  const loaded = [];
  for (const { kind, subject, on } of switches) {
    const { FEATURES } = await import('../../features');
    const load = FEATURES.map(({ sideEffects }) => sideEffects?.[kind]).find(Boolean);
    const effect = await load?.(ctx, subject, switches);
    if (effect) loaded.push({ kind, subject, on, effect });
  }
  return loaded;
}
