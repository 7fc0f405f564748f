import path from 'node:path';

/** Options for `cli` that kill it, or fail it with `errno`, at its nth file call under `directory`. */
export function faultAt(directory: string, step: number, errno?: string) {
  return {
    nodeArgs: ['--require', path.join(import.meta.dirname, 'fault.cjs')],
    env: { FAULT_DIRECTORY: directory, FAULT_STEP: String(step), FAULT_ERRNO: errno },
  };
}
