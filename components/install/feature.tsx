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
  const href = useHref()('/update');
  const status = useUpdateStatus().data;
  const run = status?.runs.find(({ state }) => state !== 'done');
  if (!run && status?.unseen)
    return <AttentionRow icon={CircleArrowUp} tone="accent" href={href} title={t('ended')} detail={t('endedDetail')} />;
  if (!run) return null;
  if (run.state === 'running')
    return <AttentionRow icon={CircleArrowUp} tone="accent" href={href} title={t('running')} />;
  return (
    <AttentionRow
      icon={CircleArrowUp}
      tone="danger"
      href={href}
      title={t('interrupted')}
      detail={t('interruptedDetail')}
    />
  );
}
