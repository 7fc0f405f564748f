import { CircleArrowUp } from 'lucide-react';
import { useTranslations } from 'next-intl';
import { useHref } from '../lib/profile';
import { AttentionRow } from '../shell/attention-row';
import type { PageFeature } from '../shell/feature';
import { UninstallResult } from './uninstall-view';
import { useUpdateStatus } from './use-update';

export const installFeature: PageFeature = {
  nav: { href: '/update', icon: CircleArrowUp, label: 'update' },
  Attention: UnfinishedRun,
  WithoutHome: UninstallResult,
};

function UnfinishedRun() {
  const t = useTranslations('update.attention');
  const row = { icon: CircleArrowUp, href: useHref()('/update') };
  const status = useUpdateStatus().data;
  const run = status?.runs.find(({ state }) => state !== 'done');
  if (run?.state === 'running') return <AttentionRow {...row} tone="accent" title={t('running')} />;
  if (run) return <AttentionRow {...row} tone="danger" title={t('interrupted')} detail={t('interruptedDetail')} />;
  return status?.unseen ? <AttentionRow {...row} tone="accent" title={t('ended')} detail={t('endedDetail')} /> : null;
}
