'use client';

import { useTranslations } from 'next-intl';
import { useProfile } from '../lib/profile';
import { useUrlChoice } from '../lib/url-state';
import { Choices } from '../ui/fields';
import { Page } from '../ui/page';
import { LeaseSection } from './lease-section';
import { PolicySection } from './policy-section';
import { ApiReference } from './reference/api-reference';
import { SetupSection } from './setup-section';
import { TokensSection } from './tokens-section';

const VIEWS = ['setup', 'access', 'api'] as const;

export function ConnectPage() {
  const t = useTranslations('agents');
  const profile = useProfile();
  const [view, setView] = useUrlChoice('view', VIEWS);
  return (
    <Page title={t('title')} description={t('about', { profile })}>
      <Choices
        look="tabs"
        label={t('view')}
        value={view}
        onValue={setView}
        options={VIEWS.map((value) => ({ value, label: t(`views.${value}`) }))}
      />
      {view === 'setup' && <SetupSection />}
      {view === 'access' && (
        <div key={profile} className="flex flex-col gap-7">
          <LeaseSection />
          <TokensSection />
          <PolicySection />
        </div>
      )}
      {view === 'api' && <ApiReference />}
    </Page>
  );
}
