import { useTranslations } from 'next-intl';
import type { ProviderName } from '@/server/rules/providers/names';
import { trpc, useAction } from '../lib/api';
import { useProfile } from '../lib/profile';
import { Button } from '../ui/button';
import { Notice } from '../ui/notice';
import { useAskAgain } from './provider-queries';

/** Offers to index the memories that the agent finds only by keyword. */
export function ReindexNotice({ provider, count }: { provider: ProviderName; count: number }) {
  const t = useTranslations('providers.memories.reindex');
  const profile = useProfile();
  const askAgain = useAskAgain();
  const reindex = useAction(trpc.providers.memories.reindex, { onSettled: askAgain });
  if (count === 0) return reindex.data ? <Notice tone="success">{t('done')}</Notice> : null;
  const action = (
    <Button size="sm" busy={reindex.isPending} onClick={() => reindex.mutate({ profile, provider })}>
      {t('start')}
    </Button>
  );
  return (
    <Notice tone="warning" action={action}>
      {t('about', { count })}
    </Notice>
  );
}
