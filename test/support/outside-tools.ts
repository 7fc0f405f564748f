import path from 'node:path';

/** Something that `scripts/outside-tools.mjs` installed. */
export const installed = (...parts) => path.resolve(import.meta.dirname, '../../node_modules/.cache/tools', ...parts);
