import { getHeapStatistics, setFlagsFromString } from 'node:v8';

const CHECK_MS = 4000;
/** Counted over every thread, so that the pause never falls in a worker's job. */
const QUIET_CPU_MS = 100;
const WORTH_RELEASING_BYTES = 32e6;

/**
 * For a process that runs for months beside the agent. Left to itself, V8 lets garbage pile up to several times the
 * live heap, and keeps it for minutes after the work is done. --optimize-for-size would slow a large search by half.
 */
export function keepMemorySmall(): void {
  setFlagsFromString('--heap-growing-percent=25');
  let [cpuBefore, smallestHeap] = [process.cpuUsage(), 0];
  setInterval(() => {
    const { user, system } = process.cpuUsage(cpuBefore);
    cpuBefore = process.cpuUsage();
    if ((user + system) / 1000 > QUIET_CPU_MS || heapBytes() < smallestHeap + WORTH_RELEASING_BYTES) return;
    // A Node built without its inspector only gives memory back later.
    void collectGarbage()
      .catch(() => undefined)
      .then(() => (smallestHeap = heapBytes()));
  }, CHECK_MS).unref();
}

function heapBytes(): number {
  return getHeapStatistics().total_physical_size;
}

/** Unlike `gc()`, this also gives the freed pages back. The session is inside this process and opens no port. */
async function collectGarbage(): Promise<void> {
  const session = new (await import('node:inspector/promises')).Session();
  session.connect();
  await session.post('HeapProfiler.collectGarbage');
  session.disconnect();
}
