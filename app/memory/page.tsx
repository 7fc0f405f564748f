import { MemoryPage } from '@/components/memory/memory-page';
import { isTarget } from '@/server/rules/targets';
import { prefetched } from '../prefetch';

export default prefetched(MemoryPage, (trpc, { profile, target, view }) => [
  view !== 'history' && trpc.memory.read.queryOptions({ profile, target: isTarget(target) ? target : 'memory' }),
]);
