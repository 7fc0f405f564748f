import path from 'node:path';
import { configPath } from '@/server/hermes/config';
import { memoryFilePath } from '@/server/hermes/memory-file';
import { listProfiles } from '@/server/hermes/profiles';
import { decodeLeniently } from '@/server/rules/encoding';
import { MAX_MEMORY_FILE_BYTES } from '@/server/rules/limits';
import { TARGETS } from '@/server/rules/targets';
import { normalizeNewlines } from '@/server/rules/text';
import { listNames, readBytes, statOf } from '@/server/system/read-file';
import type { Context } from '../context';
import type { Eraser } from '../eraser';
import type { Feature, Holder, Watch } from '../feature';
import { awaitOpenActions, journalPath } from './actions/journal';
import { eraseFromBytes } from './history/content';
import { observeStore } from './history/observe-store';

const PAGE = 500;

export const memoryFeature: Feature = {
  erase: eraseFromRevisions,
  findHolders: findInMemoryFolders,
  watches: [
    { topic: 'memory', paths: (_ctx, profile) => [configPath(profile)] },
    { topic: 'memory', paths: (ctx) => [journalPath(ctx)], onChange: awaitOpenActions },
    ...TARGETS.map((target): Watch => ({
      topic: 'memory',
      urgent: true,
      paths: (_ctx, profile) => [memoryFilePath(profile, target)],
      onChange: (ctx, profile) => observeStore(ctx, profile, target),
    })),
  ],
};

/** Covers every profile of every home: a secret is no less secret in another's history. */
async function eraseFromRevisions(ctx: Context, eraser: Eraser): Promise<void> {
  const database = await ctx.db();
  for (let after: number | undefined = 0; after !== undefined;) {
    const rows: { id: number; content: Uint8Array }[] = await database.revision.findMany({
      where: { id: { gt: after } },
      orderBy: { id: 'asc' },
      take: PAGE,
      select: { id: true, content: true },
    });
    for (const { id, content } of rows) {
      const erased = eraseFromBytes(eraser, 'history', content);
      if (erased) await database.revision.updateMany({ where: { id }, data: { content: erased } });
    }
    after = rows.at(-1)?.id;
  }
}

/** The two stores, and the backups that Hermes's drift guard leaves beside them. */
function findInMemoryFolders(ctx: Context, text: string): Holder[] {
  return listProfiles(ctx.home).flatMap((profile) => {
    const stores = TARGETS.map((target) => memoryFilePath(profile, target));
    const folder = path.dirname(memoryFilePath(profile, 'memory'));
    return listNames(folder)
      .map((name) => path.join(folder, name))
      .filter((file) => holds(file, text))
      .map((file) => ({ kind: stores.includes(file) ? 'memory' : 'backup', profile: profile.name, location: file }));
  });
}

function holds(file: string, text: string): boolean {
  const stats = statOf(file);
  if (!stats?.isFile() || stats.size > MAX_MEMORY_FILE_BYTES) return false;
  const bytes = readBytes(file, MAX_MEMORY_FILE_BYTES);
  return bytes !== undefined && normalizeNewlines(decodeLeniently(bytes)).includes(text);
}
