import { ConnectPage } from '@/components/agents/connect-page';
import { prefetched } from '../prefetch';

export default prefetched(ConnectPage, (trpc, { profile, view }) => [
  !view && trpc.agents.launch.queryOptions({ profile }),
]);
