'use client';

import { ChevronRight } from 'lucide-react';
import { useTranslations } from 'next-intl';
import { useState, type ReactNode } from 'react';
import { useHref, useProfile } from '../lib/profile';
import { useUrlParam } from '../lib/url-state';
import { Button, Link } from '../ui/button';
import { ErrorNotice, Loaded, Notice } from '../ui/notice';
import { CardList, Page } from '../ui/page';
import { Note } from '../ui/rows';
import { Badge } from '../ui/text';
import { Badges } from './badges';
import { ProviderDetail, TurnOffButton } from './provider-detail';
import { askAgain, useStatus, type Status, type StatusView } from './provider-queries';
import { RestartContext } from './use-settings-form';

export function ProvidersPage() {
  return <Providers key={useProfile()} />;
}

function Providers() {
  const t = useTranslations('providers.restart');
  const [opened] = useUrlParam('provider');
  const view = useStatus().data;
  const provider = view?.providers.find(({ name }) => name === opened);
  const [mustRestart, setMustRestart] = useState(false);
  const restart = mustRestart && (
    <Notice tone="warning" title={t('title')} button={{ label: t('dismiss'), onClick: () => setMustRestart(false) }}>
      {t('about')}
    </Notice>
  );
  return (
    <RestartContext value={({ restartNeeded }) => restartNeeded && setMustRestart(true)}>
      {view && provider ? (
        <ProviderDetail key={provider.name} view={view} provider={provider} restart={restart} />
      ) : (
        <AllProviders restart={restart} />
      )}
    </RestartContext>
  );
}

function AllProviders({ restart }: { restart: ReactNode }) {
  const t = useTranslations('providers');
  const status = useStatus();
  const [checking, setChecking] = useState(false);
  const check = <Button onClick={() => (checking ? askAgain() : setChecking(true))}>{t('checkAll')}</Button>;
  return (
    <Page title={t('title')} description={t('about')} actions={check}>
      {restart}
      <Loaded query={status}>
        {(view) => (
          <>
            <ErrorNotice error={view.problem} />
            {!view.problem && <WhoServes view={view} />}
            <ProviderList providers={view.providers} contact={checking && !view.problem} />
            <Note>{t('standIns')}</Note>
          </>
        )}
      </Loaded>
    </Page>
  );
}

/** What the list cannot show by marking a row as active. */
function WhoServes({ view: { active, inUse } }: { view: StatusView }) {
  const t = useTranslations('providers');
  if (active === null) return <Notice>{t(inUse ? 'embeddedDefault' : 'noneActive')}</Notice>;
  return inUse ? null : <Notice action={<TurnOffButton />}>{t('otherActive', { name: active })}</Notice>;
}

function ProviderList({ providers, contact }: { providers: Status[]; contact: boolean }) {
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
              <span className="flex flex-wrap justify-items-start gap-1.5 lg:grid lg:grid-cols-[5.75rem_5.5rem_6rem_8rem]">
                <Badges provider={provider} contact={contact} />
              </span>
            </span>
            <ChevronRight className="text-muted" />
          </Link>
        </li>
      ))}
    </CardList>
  );
}
