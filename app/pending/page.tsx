import { PendingPage } from '@/components/pending/pending-page';
import { prefetched } from '../prefetch';

export default prefetched(PendingPage, (trpc, { profile, view }) => [
  !view && trpc.pending.list.queryOptions({ profile }),
]);
