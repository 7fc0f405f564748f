'use client';

import { Compass, TriangleAlert, UserRoundX } from 'lucide-react';
import { useTranslations } from 'next-intl';
import { Button, ButtonLink } from '../ui/button';
import { EmptyState, Page } from '../ui/page';

/** For an address with no page, or one that names a `profile` that is not there. */
export function NotFoundPage({ profile }: { profile?: string }) {
  const t = useTranslations('shell.fallback');
  const reason = profile
    ? { icon: UserRoundX, title: t('noSuchProfile', { name: profile }), description: t('pickProfile') }
    : { icon: Compass, title: t('noSuchPage') };
  return (
    <Page title={t('notFound')}>
      <EmptyState {...reason} actions={<ButtonLink href="/">{t('toOverview')}</ButtonLink>} />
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
