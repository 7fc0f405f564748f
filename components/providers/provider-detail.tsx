import { ArrowLeft } from 'lucide-react';
import { useTranslations } from 'next-intl';
import { useState } from 'react';
import { useHref } from '../lib/profile';
import { useUrlChoice } from '../lib/url-state';
import { Button, ButtonLink } from '../ui/button';
import { Choices } from '../ui/fields';
import { ErrorNotice, Notice } from '../ui/notice';
import { Page } from '../ui/page';
import { Badge } from '../ui/text';
import { ActivateButton, TurnOffButton } from './activation';
import { DataBadge, HealthBadge, PluginBadge, SetupBadge } from './badges';
import { InstallDialog } from './install-dialog';
import { Memories } from './memories';
import type { Status, StatusView } from './provider-queries';
import { ProviderSettings } from './provider-settings';
import { RecallPreview } from './recall-preview';
import { RestartNotice } from './restart';
import { SpillSettings } from './spill-settings';
import { SpilledFiles } from './spilled-files';

const VIEWS = ['memories', 'recall', 'settings'] as const;

export function ProviderDetail({ view, provider }: { view: StatusView; provider: Status }) {
  const t = useTranslations('providers');
  const href = useHref();
  const [tab, setTab] = useUrlChoice('view', VIEWS);
  const [isInstalling, setInstalling] = useState(false);
  const actions = (
    <>
      <ButtonLink variant="ghost" href={href('/providers')}>
        <ArrowLeft />
        {t('back')}
      </ButtonLink>
      {!provider.installed && <Button onClick={() => setInstalling(true)}>{t('install.open')}</Button>}
      {provider.active && <TurnOffButton />}
      {(!provider.active || provider.disabled) && <ActivateButton view={view} provider={provider} />}
    </>
  );
  return (
    <Page title={provider.title} description={t(`summaries.${provider.name}`)} actions={actions}>
      <div className="-mt-2 flex flex-wrap gap-1.5">
        {provider.active && <Badge tone="accent">{t('state.active')}</Badge>}
        <PluginBadge provider={provider} />
        <SetupBadge provider={provider} />
        <HealthBadge provider={provider} contact={!view.problem} />
        <DataBadge provider={provider} />
        {!provider.testedLive && <Badge title={t('standIn')}>{t('state.standIn')}</Badge>}
      </div>
      <RestartNotice />
      <ErrorNotice error={view.problem ?? provider.problem} />
      {provider.active && view.usedByHermes && !provider.installed && (
        <Notice tone="warning">{t('activeButMissing', { provider: provider.title })}</Notice>
      )}
      <Choices
        look="tabs"
        label={t('view')}
        value={tab}
        onValue={setTab}
        options={VIEWS.map((value) => ({ value, label: t(`views.${value}`) }))}
      />
      {tab === 'memories' && !view.problem && <Memories provider={provider} />}
      {tab === 'recall' && !view.problem && (
        <>
          <RecallPreview provider={provider} />
          <SpillSettings />
          <SpilledFiles />
        </>
      )}
      {tab === 'settings' && <ProviderSettings provider={provider} />}
      {isInstalling && <InstallDialog provider={provider} onClose={() => setInstalling(false)} />}
    </Page>
  );
}
