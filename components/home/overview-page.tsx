'use client';

import { useQuery } from '@tanstack/react-query';
import { History, Plus } from 'lucide-react';
import { useTranslations } from 'next-intl';
import { useState } from 'react';
import { STORES } from '@/server/rules/targets';
import { trpc } from '../lib/api';
import { useHref, useProfile } from '../lib/profile';
import { OtherStores, RevisionItem } from '../memory/history/revision';
import { EntryChanges } from '../memory/text-diff';
import { UsageMeter } from '../memory/usage-meter';
import { NewProfileDialog } from '../shell/profile-switcher';
import { Button, ButtonLink, Link } from '../ui/button';
import { useDialog } from '../ui/dialog';
import { ErrorNotice, Loaded } from '../ui/notice';
import { Card, CardList, EmptyState, Page, Section } from '../ui/page';
import { Badge } from '../ui/text';
import type { Overview, ProfileSummary } from './home-rows';
import { Learning } from './learning';
import { NeedsYou, ShowAll } from './needs-you';

const CHANGES_SHOWN = 2;
const PROFILES_SHOWN = 5;

export function OverviewPage() {
  const t = useTranslations();
  const profile = useProfile();
  const home = useQuery(trpc.home.read.queryOptions()).data;
  const overview = useQuery(trpc.profiles.overview.queryOptions());
  const [dialog, openDialog] = useDialog((close) => <NewProfileDialog onClose={close} />);
  const newProfile = (
    <Button variant="ghost" size="sm" icon={Plus} onClick={openDialog}>
      {t('shell.newProfile')}
    </Button>
  );
  return (
    <Page title={t('nav.overview')} description={home?.demo ? t('overview.demoHome') : (home?.path ?? '\u00a0')}>
      <Loaded query={overview}>
        {(data) => (
          <>
            <Section title={t('overview.needsYou')}>
              <NeedsYou overview={data} />
            </Section>
            <Section title={t('shell.profiles')} actions={newProfile}>
              <ProfileList profiles={data.profiles} />
            </Section>
            {!data.historyProblem && <Learning key={profile} />}
            <Section title={t('overview.latest')}>
              {data.historyProblem ? <ErrorNotice error={data.historyProblem} /> : <LatestChanges overview={data} />}
            </Section>
          </>
        )}
      </Loaded>
      {dialog}
    </Page>
  );
}

function ProfileList({ profiles }: { profiles: ProfileSummary[] }) {
  const current = useProfile();
  const [showsAll, setShowsAll] = useState(false);
  const isLong = profiles.length > PROFILES_SHOWN + 1;
  const isShown = ({ name, active }: ProfileSummary, index: number) =>
    !isLong || showsAll || index < PROFILES_SHOWN || active || name === current;
  return (
    <Card className="overflow-hidden">
      <ul className="divide-y">
        {profiles.filter(isShown).map((profile) => (
          <ProfileRow key={profile.name} profile={profile} />
        ))}
      </ul>
      {isLong && <ShowAll expanded={showsAll} onChange={setShowsAll} className="border-t" />}
    </Card>
  );
}

function ProfileRow({ profile: { name, active, stores } }: { profile: ProfileSummary }) {
  const t = useTranslations();
  const href = useHref();
  return (
    <li className="grid items-center gap-x-3 px-1.5 py-1.5 sm:grid-cols-[10rem_1fr_1fr]">
      <h3 className="flex min-w-0 items-center gap-x-2 px-2 py-1 font-medium">
        <span title={name} className="line-clamp-2 wrap-anywhere">
          {name}
        </span>{' '}
        {active && <Badge>{t('shell.active')}</Badge>}
      </h3>
      {stores.map(({ target, entryChars, limit, used, enabled }) => {
        const file = STORES[target].fileName;
        return (
          <Link
            key={target}
            href={href('/memory', { profile: name, target })}
            className="min-w-0 rounded-md p-2 hover:bg-sunken"
          >
            {used === undefined ? (
              <span className="text-xs text-danger">{t('overview.unreadable', { file })}</span>
            ) : (
              <UsageMeter
                compact
                label={`${name} ${file}`}
                heading={enabled ? file : t('overview.off', { file })}
                entryChars={entryChars}
                limit={limit}
              />
            )}
          </Link>
        );
      })}
    </li>
  );
}

function LatestChanges({ overview: { profiles, changes: revisions } }: { overview: Overview }) {
  const t = useTranslations('overview');
  const tHistory = useTranslations('history');
  const href = useHref();
  if (revisions.length === 0) {
    const isNew = profiles.every(({ stores }) => stores.every(({ used }) => used === 0));
    const firstSteps = isNew && (
      <>
        <ButtonLink variant="primary" href={href('/memory')}>
          {t('firstEntry')}
        </ButtonLink>
        <ButtonLink href={href('/connect')}>{t('connect')}</ButtonLink>
      </>
    );
    return <EmptyState icon={History} title={t('noChanges')} description={t('noChangesAdvice')} actions={firstSteps} />;
  }
  return (
    <CardList>
      {revisions.map((revision) => {
        const { id, profile, target, changes } = revision;
        const link = (
          <Link
            href={href('/memory', { profile, target, view: 'history' })}
            className="py-1 text-xs wrap-anywhere link"
          >
            {profile} · {STORES[target].fileName}
          </Link>
        );
        return (
          <RevisionItem key={id} revision={revision} actions={link}>
            <EntryChanges changes={changes.slice(0, CHANGES_SHOWN)} className="[&_p]:line-clamp-3" />
            <OtherStores
              stores={revision.also.map((other) => ({ ...other, changes: other.changes.slice(0, CHANGES_SHOWN) }))}
            />
            {changes.length + revision.also.length === 0 && <p className="text-muted">{tHistory('formOnly')}</p>}
            {changes.length > CHANGES_SHOWN && (
              <p className="text-xs text-muted">{t('moreChanges', { count: changes.length - CHANGES_SHOWN })}</p>
            )}
          </RevisionItem>
        );
      })}
    </CardList>
  );
}
