import { SessionsPage } from '@/components/sessions/sessions-page';
import { prefetched } from '../prefetch';

export default prefetched(SessionsPage, (trpc, { profile, ...filters }) => [
  trpc.sessions.openChats.queryOptions({ profile }),
  Object.keys(filters).length === 0 &&
    trpc.sessions.list.queryOptions({ profile, subagents: false, archived: false, limit: 25 }),
]);
