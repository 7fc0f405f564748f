import { findDataDirectory } from '@/server/storage/data-directory';
import type { Environment } from '@/server/system/environment';
import type { Context } from '../context';

/** memdesk itself, whichever home is open: always the real MEMDESK_HOME and environment, and never the demo's. */
export type Desk = Pick<Context, 'dataDirectory' | 'env' | 'now'>;

export function openDesk(env: Environment): Desk {
  return { dataDirectory: findDataDirectory(env), env, now: () => new Date() };
}
