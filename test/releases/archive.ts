import path from 'node:path';

export const archiveOf = (commit) => path.join(import.meta.dirname, `${commit}.tar.gz`);

/** Stored records name their home by its path, so an archive is opened just where it was made. */
export const rootOf = (commit) => `/tmp/memdesk-release-${commit}`;
