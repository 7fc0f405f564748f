'use client';

import { useTranslations } from 'next-intl';
import { useState } from 'react';
import { useProfile } from '../lib/profile';
import { useUrlParam } from '../lib/url-state';
import { Button } from '../ui/button';
import { ErrorNotice, Loaded, Notice } from '../ui/notice';
import { Page } from '../ui/page';
import { TurnOffButton } from './activation';
import { ProviderDetail } from './provider-detail';
import { ProviderList } from './provider-list';
import { useAskAgain, useStatus, type StatusView } from './provider-queries';
import { RestartNotice, RestartScope } from './restart';

export function ProvidersPage() {
  const profile = useProfile();
  const [opened] = useUrlParam('provider');
  const status = useStatus();
  const provider = status.data?.providers.find(({ name }) => name === opened);
  return (
    <RestartScope key={profile}>
      {status.data && provider ? (
        <ProviderDetail key={provider.name} view={status.data} provider={provider} />
      ) : (
        <AllProviders />
      )}
    </RestartScope>
  );
}

function AllProviders() {
  const t = useTranslations('providers');
  const status = useStatus();
  const askAgain = useAskAgain();
  const [checking, setChecking] = useState(false);
  const check = <Button onClick={() => (checking ? askAgain() : setChecking(true))}>{t('checkAll')}</Button>;
  return (
    <Page title={t('title')} description={t('about')} actions={check}>
      <RestartNotice />
      <Loaded query={status}>
        {(view) => (
          <>
            <ErrorNotice error={view.problem} />
            {!view.problem && <WhoServes view={view} />}
            <ProviderList providers={view.providers} contact={checking && !view.problem} />
            <p className="text-[13px] text-muted">{t('standIns')}</p>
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
