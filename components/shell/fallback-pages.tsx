'use client';

import { Compass, TriangleAlert, UserRoundX } from 'lucide-react';
import { useTranslations } from 'next-intl';
import { Button, ButtonLink } from '../ui/button';
import { EmptyState, Page } from '../ui/page';

export function NotFoundPage() {
  const t = useTranslations('shell.fallback');
  return (
    <Page title={t('notFound')}>
      <EmptyState
        icon={Compass}
        title={t('noSuchPage')}
        actions={<ButtonLink href="/">{t('toOverview')}</ButtonLink>}
      />
    </Page>
  );
}

export function UnknownProfilePage({ name }: { name: string }) {
  const t = useTranslations('shell.fallback');
  const actions = <ButtonLink href="/">{t('toOverview')}</ButtonLink>;
  return (
    <Page title={t('notFound')}>
      <EmptyState
        icon={UserRoundX}
        title={t('noSuchProfile', { name })}
        description={t('pickProfile')}
        actions={actions}
      />
    </Page>
  );
}

export function CrashPage({ error }: { error: Error }) {
  const t = useTranslations('shell.fallback');
  const actions = <Button onClick={() => window.location.reload()}>{t('reload')}</Button>;
  return (
    <Page title={t('crashed')}>
      <EmptyState icon={TriangleAlert} title={error.message} description={t('crashAdvice')} actions={actions} />
    </Page>
  );
}
