import { ArrowLeft } from 'lucide-react';
import { useTranslations } from 'next-intl';
import { useContext, type ReactNode } from 'react';
import { trpc, useAction } from '../lib/api';
import { useHref, useProfile } from '../lib/profile';
import { useUrlChoice } from '../lib/url-state';
import { Button, ButtonLink } from '../ui/button';
import { ConfirmDialog, useDialog } from '../ui/dialog';
import { Choices } from '../ui/fields';
import { ErrorNotice, Notice } from '../ui/notice';
import { Page } from '../ui/page';
import { Badge } from '../ui/text';
import { Badges } from './badges';
import { InstallDialog } from './install-dialog';
import { Memories } from './memories';
import type { Status, StatusView } from './provider-queries';
import { ProviderSettings } from './provider-settings';
import { RecallPreview } from './recall-preview';
import { SpilledFiles, SpillSettings } from './spill';
import { RestartContext } from './use-settings-form';

const VIEWS = ['memories', 'recall', 'settings'] as const;

type Shown = { view: StatusView; provider: Status };

export function ProviderDetail({ view, provider, restart }: Shown & { restart: ReactNode }) {
  const t = useTranslations('providers');
  const href = useHref();
  const [tab, setTab] = useUrlChoice('view', VIEWS);
  const [installing, install] = useDialog((close) => <InstallDialog provider={provider} onClose={close} />);
  const actions = (
    <>
      <ButtonLink variant="ghost" href={href('/providers')}>
        <ArrowLeft />
        {t('back')}
      </ButtonLink>
      {!provider.installed && <Button onClick={install}>{t('install.start')}</Button>}
      {provider.active && <TurnOffButton />}
      {(!provider.active || provider.disabled) && <ActivateButton view={view} provider={provider} />}
    </>
  );
  return (
    <Page title={provider.title} description={t(`summaries.${provider.name}`)} actions={actions}>
      <div className="-mt-2 flex flex-wrap gap-1.5">
        {provider.active && <Badge tone="accent">{t('state.active')}</Badge>}
        <Badges provider={provider} contact={!view.problem} />
        {!provider.testedLive && <Badge title={t('standIn')}>{t('state.standIn')}</Badge>}
      </div>
      {restart}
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
      {installing}
    </Page>
  );
}

/** Asks first when conversations would start to leave the machine, or another provider would be switched off. */
function ActivateButton({ view, provider }: Shown) {
  const t = useTranslations('providers');
  const names = { provider: provider.title };
  const activate = useAction(trpc.providers.activate, {
    done: t('activation.done', names),
    onSuccess: useContext(RestartContext),
  });
  const run = (onSuccess?: () => void) =>
    activate.mutate({ profile: view.profile, provider: provider.name }, { onSuccess });
  const replaced = view.providers.find(({ active, name }) => active && name !== provider.name)?.title;
  const previous = replaced ?? (provider.active ? null : view.active);
  const staysHere = provider.leavesMachine === 'no';
  const [question, ask] = useDialog((close) => (
    <ConfirmDialog
      title={t('activation.title', names)}
      description={t('activation.about', names)}
      label={t('activation.activate')}
      action={activate}
      onConfirm={() => run(close)}
      onClose={close}
    >
      <Notice tone={staysHere ? 'neutral' : 'warning'}>{t(`leavesAbout.${provider.leavesMachine}`)}</Notice>
      {previous && <Notice>{t('activation.replaces', { previous })}</Notice>}
    </ConfirmDialog>
  ));
  return (
    <>
      <Button variant="primary" busy={activate.isPending} onClick={staysHere && previous === null ? () => run() : ask}>
        {t('activation.activate')}
      </Button>
      {question}
    </>
  );
}

export function TurnOffButton() {
  const t = useTranslations('providers.activation');
  const profile = useProfile();
  const turnOff = useAction(trpc.providers.deactivate, { done: t('turnedOff'), onSuccess: useContext(RestartContext) });
  return (
    <Button busy={turnOff.isPending} onClick={() => turnOff.mutate({ profile })}>
      {t('turnOff')}
    </Button>
  );
}
