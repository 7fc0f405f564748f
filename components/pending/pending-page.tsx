'use client';

import { useQuery } from '@tanstack/react-query';
import { useTranslations } from 'next-intl';
import { trpc } from '../lib/api';
import { useHref, useProfile } from '../lib/profile';
import { setUrlParams, useUrlChoice } from '../lib/url-state';
import { BrokenConfigNotice } from '../settings/broken-config-notice';
import { ButtonLink } from '../ui/button';
import { Choices } from '../ui/fields';
import { Loaded } from '../ui/notice';
import { Page } from '../ui/page';
import { Badge } from '../ui/text';
import { DecisionList } from './decision-list';
import { Inbox } from './inbox';
import { usePendingCounts } from './items';
import { ClaimCard } from './leftovers';

const VIEWS = ['waiting', 'decided'] as const;

export function PendingPage() {
  const t = useTranslations('pending');
  const profile = useProfile();
  const href = useHref();
  const [view] = useUrlChoice('view', VIEWS);
  const waiting = usePendingCounts()?.profiles.filter(({ count }) => count > 0) ?? [];
  const here = waiting.find(({ name }) => name === profile);

  const elsewhere = waiting
    .filter((other) => other !== here)
    .map(({ name, count }) => (
      <ButtonLink key={name} size="sm" href={href('/pending', { profile: name })}>
        {t('elsewhere', { name, count })}
      </ButtonLink>
    ));
  const label = (value: (typeof VIEWS)[number]) => (
    <>
      {t(`views.${value}`)}
      {value === 'waiting' && here && <Badge>{here.count}</Badge>}
    </>
  );
  return (
    <Page wide title={t('title')} description={t('about')} actions={elsewhere}>
      <Choices
        look="tabs"
        label={t('view')}
        value={view}
        onValue={(value) => setUrlParams({ view: value === VIEWS[0] ? undefined : value, id: undefined }, 'push')}
        options={VIEWS.map((value) => ({ value, label: label(value) }))}
      />
      {view === 'decided' ? <DecisionList /> : <Waiting />}
    </Page>
  );
}

function Waiting() {
  const query = useQuery(trpc.pending.list.queryOptions({ profile: useProfile() }));
  return (
    <Loaded query={query}>
      {(queue) => (
        <>
          {queue.configProblem && <BrokenConfigNotice problem={queue.configProblem} unparsed={!queue.configParses} />}
          {queue.claims.map((claim) => (
            <ClaimCard key={claim.path} claim={claim} />
          ))}
          <Inbox queue={queue} />
        </>
      )}
    </Loaded>
  );
}
