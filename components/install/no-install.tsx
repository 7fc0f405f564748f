import { PackageSearch } from 'lucide-react';
import { useTranslations } from 'next-intl';
import { problemOf } from '../lib/problems';
import { EmptyState } from '../ui/page';
import { Mono } from './parts';

export function lacksInstall(error: unknown): boolean {
  return problemOf(error)?.code === 'install_not_found';
}

/** A home with no Hermes is ordinary where other agents use it, so this is not shown as an error. */
export function NoInstall() {
  const t = useTranslations('update.noInstall');
  const description = t.rich('about', { code: (text) => <Mono className="inline-block text-fg">{text}</Mono> });
  return <EmptyState icon={PackageSearch} title={t('title')} description={description} />;
}
