'use client';

import { useQuery } from '@tanstack/react-query';
import { Bot } from 'lucide-react';
import { useFormatter, useTranslations } from 'next-intl';
import type { Outputs } from '@/server/api/types';
import { LEASE_MINUTES } from '@/server/rules/sessions/agent-limits';
import { trpc, useAction } from '../lib/api';
import { useProfile, useProfiles } from '../lib/profile';
import { useUrlChoice } from '../lib/url-state';
import { Button } from '../ui/button';
import { Checkbox, Choices } from '../ui/fields';
import { Notice } from '../ui/notice';
import { CardList, Page } from '../ui/page';
import { LoadedSection, Note, SwitchRow } from '../ui/rows';
import { Badge, RelativeTime } from '../ui/text';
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

type Holder = Outputs['agents']['lease']['holders'][number];

/** A lease lapses, and a gateway dies, with no file changing. */
const REFRESH_MS = 15_000;

function LeaseSection() {
  const t = useTranslations('agents.lease');
  const profile = useProfile();
  const lease = useQuery(trpc.agents.lease.queryOptions({ profile }, { refetchInterval: REFRESH_MS }));
  const release = useAction(trpc.agents.releaseLease, { done: t('released') });
  const releaseButton = Boolean(lease.data?.holders.length) && (
    <Button busy={release.isPending} onClick={() => release.mutate({ profile })}>
      {t('release')}
    </Button>
  );
  return (
    <LoadedSection
      title={t('title')}
      description={t('about', { minutes: LEASE_MINUTES })}
      actions={releaseButton}
      query={lease}
    >
      {({ holders, shared, gateway }) => (
        <>
          {gateway && (
            <Notice tone={shared ? 'neutral' : 'warning'} title={t('gateway')}>
              {t(shared ? 'gatewayShares' : 'gatewayBlocks')}
            </Notice>
          )}
          <CardList aria-label={t('title')}>
            {holders.map((holder, index) => (
              <HolderRow
                key={holder.since + holder.agent}
                holder={holder}
                mayWrite={shared || (index === 0 && !gateway)}
              />
            ))}
            {holders.length === 0 && <li className="px-3.5 py-2.5 text-muted">{t('free')}</li>}
          </CardList>
        </>
      )}
    </LoadedSection>
  );
}

function HolderRow({ holder, mayWrite }: { holder: Holder; mayWrite: boolean }) {
  const t = useTranslations('agents.lease');
  const until = useFormatter().dateTime(new Date(holder.expiresAt), { timeStyle: 'short' });
  return (
    <li className="flex flex-wrap items-center gap-x-2 gap-y-1 px-3.5 py-2.5">
      <span className="flex min-w-0 items-center gap-2 font-medium wrap-anywhere">
        <Bot className="text-muted" />
        {holder.agent}
      </span>
      <Badge tone={mayWrite ? 'success' : 'warning'}>{mayWrite ? t('holdsUntil', { until }) : t('refused')}</Badge>
      <span className="ml-auto text-xs text-muted">
        {t.rich('lastWrite', { time: () => <RelativeTime at={holder.lastWriteAt} /> })}
      </span>
    </li>
  );
}

function PolicySection() {
  const t = useTranslations('agents.policy');
  const { current, all } = useProfiles();
  const profile = current.name;
  const others = all.map(({ name }) => name).filter((name) => name !== profile);
  const policy = useQuery(trpc.agents.policy.queryOptions({ profile }));
  const change = useAction(trpc.agents.changePolicy);
  const unsaved = change.isPending ? change.variables : undefined;
  return (
    <LoadedSection title={t('title')} query={policy}>
      {(saved) => {
        const granted = unsaved?.searchProfiles ?? saved.searchProfiles;
        const grant = (name: string, on: boolean) =>
          change.mutate({
            profile,
            searchProfiles: on ? [...granted, name] : granted.filter((other) => other !== name),
          });
        return (
          <CardList className="*:px-3.5 *:py-2.5">
            <li>
              <SwitchRow
                label={t('share')}
                about={t('shareAbout')}
                checked={unsaved?.shared ?? saved.shared}
                onCheckedChange={(shared) => change.mutate({ profile, shared })}
              />
            </li>
            <li>
              <fieldset className="min-w-0">
                <legend className="font-medium">{t('search')}</legend>
                <Note>{t(others.length > 0 ? 'searchAbout' : 'noOthers')}</Note>
                <div className="mt-2 flex flex-wrap gap-x-5 gap-y-2 wrap-anywhere empty:hidden">
                  {others.map((name) => (
                    <Checkbox
                      key={name}
                      label={name}
                      checked={granted.includes(name)}
                      onValue={(isOn) => grant(name, isOn)}
                    />
                  ))}
                </div>
              </fieldset>
            </li>
          </CardList>
        );
      }}
    </LoadedSection>
  );
}
