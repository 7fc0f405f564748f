import { Ban, KeyRound } from 'lucide-react';
import { useTranslations } from 'next-intl';
import { setUrlParams } from '../lib/url-state';
import { Button } from '../ui/button';
import { EmptyState } from '../ui/page';
import type { Status } from './provider-queries';

/** Stands in for a view that the provider is not set up for, or cannot give. */
export function Unavailable({ provider }: { provider: Status }) {
  const t = useTranslations('providers');
  const names = { provider: provider.title };
  const [missing] = provider.missing;
  const toSettings = (
    <Button onClick={() => setUrlParams({ view: 'settings' }, 'push')}>{t('unavailable.open')}</Button>
  );
  if (provider.configured) {
    const why = provider.notes.map((note) => t(`notes.${note}`)).join(' ');
    return <EmptyState icon={Ban} title={t('unavailable.cannot', names)} description={why} actions={toSettings} />;
  }
  const next = missing && t('unavailable.missing', { missing });
  return <EmptyState icon={KeyRound} title={t('unavailable.title', names)} description={next} actions={toSettings} />;
}
