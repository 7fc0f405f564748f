import { OverviewPage } from '@/components/home/overview-page';
import { prefetched } from './prefetch';

export default prefetched(OverviewPage, (trpc) => [trpc.profiles.overview.queryOptions()]);
