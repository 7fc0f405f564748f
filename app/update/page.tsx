import { UpdatePage } from '@/components/install/update-page';
import { prefetched } from '../prefetch';

export default prefetched(UpdatePage, (trpc, { view }) => [!view && trpc.update.status.queryOptions()]);
