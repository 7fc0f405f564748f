import { UpdatePage } from '@/components/update/update-page';
import { prefetched } from '../prefetch';

export default prefetched(UpdatePage, (trpc, { view }) => [!view && trpc.update.status.queryOptions()]);
