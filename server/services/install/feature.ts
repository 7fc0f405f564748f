import path from 'node:path';
import { rewriteDeeply } from '@/server/rules/rewrite-text';
import type { Context } from '../context';
import type { Eraser } from '../eraser';
import type { Feature } from '../feature';
import { rewriteRecord } from './rewrite-record';

// The demo's install takes seconds to build, so it is made when the Update page first asks: see demo/prepare-demo.ts.
export const installFeature: Feature = {
  async erase(ctx, eraser) {
    await eraseFromRuns(ctx, eraser);
    await (await import('./restore-points/erase-from-points')).eraseFromPoints(ctx, eraser);
  },
  mergeRecords: async (ctx, from, to) => (await import('./restore-points/merge-points')).mergePoints(ctx, from, to),
  // A run that the command line starts writes no file of its own, but it does take Hermes's marker.
  watches: [{ topic: 'update', paths: (_ctx, profile) => [path.join(profile.path, '.hermes-update-in-progress')] }],
};

async function eraseFromRuns(ctx: Context, eraser: Eraser): Promise<void> {
  const { readRunRecord } = await import('./runs');
  const database = await ctx.db();
  for (const { id, record } of await database.updateRun.findMany()) {
    const stored = readRunRecord(record);
    const erased = JSON.stringify(rewriteRecord(stored, (text) => rewriteDeeply(text, eraser.blank)));
    if (erased === JSON.stringify(stored)) continue;
    eraser.changed('run');
    // A run that has written since has seen the erasure itself.
    if (!eraser.dryRun) await database.updateRun.updateMany({ where: { id, record }, data: { record: erased } });
  }
}
