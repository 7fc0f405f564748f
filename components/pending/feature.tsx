import { Inbox } from 'lucide-react';
import { useTranslations } from 'next-intl';
import { useErrorText } from '../lib/problems';
import { useHref } from '../lib/profile';
import { AttentionRow } from '../shell/attention-row';
import type { PageFeature } from '../shell/feature';
import { RelativeTime } from '../ui/text';
import { usePendingCounts } from './items';

/** Of every profile: a queue goes unseen most easily in the one that is not open. */
function useTotal(): number {
  return usePendingCounts()?.total ?? 0;
}

function Attention() {
  const t = useTranslations('pending.attention');
  const href = useHref();
  const errorText = useErrorText();
  return usePendingCounts()?.profiles.map(({ name: profile, count, oldestAt, problem }) => {
    const row = { icon: Inbox, href: href('/pending', { profile }) };
    if (problem) {
      const title = t('unreadable', { profile });
      return <AttentionRow key={profile} {...row} tone="danger" title={title} detail={errorText(problem)} />;
    }
    if (oldestAt === undefined) return null;
    const detail = t.rich('detail', { profile, age: () => <RelativeTime at={oldestAt} /> });
    return <AttentionRow key={profile} {...row} tone="accent" title={t('title', { count })} detail={detail} />;
  });
}

export const pendingFeature: PageFeature = {
  nav: { href: '/pending', icon: Inbox, label: 'pending', useCount: useTotal },
  useTitleCount: useTotal,
  Attention,
};
