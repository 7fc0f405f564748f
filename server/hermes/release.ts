import { hasCode } from '@/server/rules/errors';
import type { Release } from '@/server/rules/release';
import type { Environment } from '@/server/system/environment';
import type { Home } from './home';
import { findInstall } from './install';

/** The release whose memory rules apply in a home. Read afresh, from files alone, so it follows an update at once. */
export function readRelease({ home, env }: { home: Home; env: Environment }): Release {
  try {
    return findInstall(home, env)?.version;
  } catch (error) {
    // Memory needs no install, so a mistyped --install-dir must not lock it.
    if (hasCode(error, 'not_an_install')) return undefined;
    throw error;
  }
}
