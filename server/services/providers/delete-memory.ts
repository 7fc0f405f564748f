import { failuresOf } from '@/server/providers/failures';
import type { Context } from '../context';
import { openProvider, operationOf } from './open-provider';
import type { ScopeInput } from './schemas';

export async function deleteMemory(ctx: Context, { id, ...scope }: ScopeInput & { id: string }) {
  const opened = openProvider(ctx, scope);
  const remove = operationOf(opened, 'delete');
  // Each adapter checks too: without an id, some providers delete everything.
  if (id.trim() === '') throw failuresOf(opened.name).badId(id);
  await remove(id);
  return { provider: opened.name, id };
}
