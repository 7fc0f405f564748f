import { ProvidersPage } from '@/components/providers/providers-page';
import { prefetched } from '../prefetch';

export default prefetched(ProvidersPage, (trpc, { profile }) => [trpc.providers.status.queryOptions({ profile })]);
