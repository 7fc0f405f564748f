import path from 'node:path';
import type { Feature } from '../feature';

// The demo's install takes seconds to build, so it is made when the Update page first asks: see demo/prepare-demo.ts.
export const installFeature: Feature = {
  async erase(ctx, eraser) {
    await (await import('./runs')).eraseFromRuns(ctx, eraser);
    await (await import('./restore-points/erase-from-points')).eraseFromPoints(ctx, eraser);
  },
  mergeRecords: async (ctx, from, to) => (await import('./restore-points/merge-points')).mergePoints(ctx, from, to),
  // A run that the command line starts writes no file of its own, but it does take Hermes's marker.
  watches: [{ topic: 'update', paths: (_ctx, profile) => [path.join(profile.path, '.hermes-update-in-progress')] }],
};
