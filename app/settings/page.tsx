import { SettingsPage } from '@/components/settings/settings-page';
import { prefetched } from '../prefetch';

export default prefetched(SettingsPage, (trpc, { profile }) => [
  trpc.settings.read.queryOptions({ profile }),
  trpc.settings.backups.queryOptions({ profile }),
]);
