import { useQuery } from '@tanstack/react-query';
import { useTranslations } from 'next-intl';
import { toast } from 'sonner';
import { trpc, useAction } from '../lib/api';
import { useStored, writeStored } from '../lib/browser-store';
import { Button } from '../ui/button';
import { Notice } from '../ui/notice';

const SEEN_KEY = 'memdesk.database-replaced';
const BANNER_CLASS = 'rounded-none px-4 md:px-8';

/** Says on every page when our own database is damaged, or has gone. */
export function DatabaseBanner() {
  const t = useTranslations('shell.database');
  const { settings } = trpc;
  const status = useQuery(settings.database.queryOptions()).data;
  const seen = useStored(SEEN_KEY);
  const settingAside = useAction(settings.setDatabaseAside, {
    onSuccess: ({ path }) => void toast.success(t('keptAs', { path }), { duration: 15_000 }),
  });
  if (!status) return null;
  const { path, damage, replacedAt } = status;
  if (damage) {
    const action = (
      <Button size="sm" busy={settingAside.isPending} onClick={() => settingAside.mutate()}>
        {t('setAside')}
      </Button>
    );
    return (
      <Notice tone="danger" title={t('damaged')} action={action} className={BANNER_CLASS}>
        {t('damagedAbout', { path })}
      </Notice>
    );
  }
  if (!replacedAt || replacedAt === seen) return null;
  const action = (
    <Button size="sm" onClick={() => writeStored(SEEN_KEY, replacedAt)}>
      {t('dismiss')}
    </Button>
  );
  return (
    <Notice tone="warning" title={t('replaced')} action={action} className={BANNER_CLASS}>
      {t('replacedAbout', { path })}
    </Notice>
  );
}
