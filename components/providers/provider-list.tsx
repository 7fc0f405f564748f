import { ChevronRight } from 'lucide-react';
import { useTranslations } from 'next-intl';
import { useHref } from '../lib/profile';
import { Link } from '../ui/button';
import { CardList } from '../ui/page';
import { Badge } from '../ui/text';
import { DataBadge, HealthBadge, PluginBadge, SetupBadge } from './badges';
import type { Status } from './provider-queries';

export function ProviderList({ providers, contact }: { providers: Status[]; contact: boolean }) {
  const t = useTranslations('providers');
  const href = useHref();
  return (
    <CardList aria-label={t('title')}>
      {providers.map((provider) => (
        <li key={provider.name}>
          <Link
            href={href('/providers', { provider: provider.name })}
            className="flex items-center gap-3 px-3.5 py-2.5 -outline-offset-2 hover:bg-sunken"
          >
            <span className="flex min-w-0 flex-1 flex-col gap-x-4 gap-y-1.5 lg:flex-row lg:items-center">
              <span className="min-w-0 flex-1">
                <span className="flex items-center gap-2 font-medium">
                  {provider.title}
                  {provider.active && <Badge tone="accent">{t('state.active')}</Badge>}
                </span>
                <span className="block text-[13px] text-muted">{t(`summaries.${provider.name}`)}</span>
              </span>
              <span className="flex flex-wrap justify-items-start gap-1.5 lg:grid lg:grid-cols-[5.75rem_5.5rem_6rem_7.5rem]">
                <PluginBadge provider={provider} />
                <SetupBadge provider={provider} />
                <HealthBadge provider={provider} contact={contact} />
                <DataBadge provider={provider} className="lg:col-start-4" />
              </span>
            </span>
            <ChevronRight className="text-muted" />
          </Link>
        </li>
      ))}
    </CardList>
  );
}
