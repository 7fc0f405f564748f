import path from 'node:path';
import { rewriteDeeply } from '@/server/rules/rewrite-text';
import { ERASED_MARK } from '@/server/storage/erasures';
import type { Context } from '../context';
import type { Feature } from '../feature';
import { rewriteRecord } from './rewrite-record';

// The demo's install takes seconds to build, so it is made when the Update page first asks: see demo/prepare-demo.ts.
export const installFeature: Feature = {
  async erase(ctx, text, dryRun) {
    const { eraseFromPoints } = await import('./restore-points/erase-from-points');
    const rewrite = (stored: string) => stored.replaceAll(text, ERASED_MARK);
    return (
      (await eraseFromPoints(ctx, rewrite, dryRun)) +
      (await eraseFromRuns(ctx, (stored) => rewriteDeeply(stored, rewrite), dryRun))
    );
  },
  mergeRecords: async (ctx, from, to) => (await import('./restore-points/merge-points')).mergePoints(ctx, from, to),
  // A run that the command line starts writes no file of its own, but it does take Hermes's marker.
  watches: [{ topic: 'update', paths: (_ctx, profile) => [path.join(profile.path, '.hermes-update-in-progress')] }],
};

async function eraseFromRuns(ctx: Context, rewrite: (text: string) => string, dryRun: boolean): Promise<number> {
  const { readRunRecord } = await import('./runs');
  const database = await ctx.db();
  let count = 0;
  for (const { id, record } of await database.updateRun.findMany()) {
    const stored = readRunRecord(record);
    const erased = JSON.stringify(rewriteRecord(stored, rewrite));
    if (erased === JSON.stringify(stored)) continue;
    count++;
    // A run that has written since has seen the erasure itself.
    if (!dryRun) await database.updateRun.updateMany({ where: { id, record }, data: { record: erased } });
  }
  return count;
}
