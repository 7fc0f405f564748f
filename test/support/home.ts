import { onTestFinished } from 'vitest';
import { openContext } from '@/server/services/context';
import { createSandbox } from './sandbox';

export { MEMORY, snapshot, store, USER } from './sandbox';

/** A sandbox that lasts for one test, with `ctx` for calling services in this process. */
export function testHome(files = {}) {
  const sandbox = createSandbox(files);
  const ctx = openContext(undefined, sandbox.env);
  sandbox.onRemove(() => ctx.close());
  onTestFinished(() => sandbox.remove());
  return { ...sandbox, ctx };
}
