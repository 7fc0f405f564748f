'use client';

import { useQuery } from '@tanstack/react-query';
import { History, Plus } from 'lucide-react';
import { useTranslations } from 'next-intl';
import Link from 'next/link';
import { useState } from 'react';
import type { Outputs } from '@/server/api/types';
import { STORES } from '@/server/rules/targets';
import { RevisionHeading, type Revision } from '../history/revision-heading';
import { useHref } from '../lib/profile';
import { useTRPC } from '../lib/trpc';
import { EntryChanges } from '../memory/text-diff';
import { UsageMeter } from '../memory/usage-meter';
import { NewProfileDialog } from '../shell/profile-switcher';
import { Badge } from '../ui/badge';
import { Button } from '../ui/button';
import { Loaded } from '../ui/loaded';
import { ErrorNotice } from '../ui/notice';
import { CardList, EmptyState, Page, Section } from '../ui/page';
import { NeedsYou } from './needs-you';

const CHANGES_SHOWN = 2;

export function OverviewPage() {
  const t = useTranslations();
  const trpc = useTRPC();
  const home = useQuery(trpc.home.read.queryOptions()).data;
  const overview = useQuery(trpc.profiles.overview.queryOptions());
  const [creating, setCreating] = useState(false);
  const newProfile = (
    <Button variant="ghost" size="sm" onClick={() => setCreating(true)}>
      <Plus />
      {t('shell.newProfile')}
    </Button>
  );
  return (
    <Page title={t('nav.overview')} description={home?.demo ? t('overview.demoHome') : (home?.path ?? '\u00a0')}>
      <Loaded query={overview}>
        {({ profiles, changes, historyProblem }) => (
          <>
            <Section title={t('overview.needsYou')}>
              <NeedsYou profiles={profiles} />
            </Section>
            <Section title={t('shell.profiles')} actions={newProfile}>
              <CardList>
                {profiles.map((profile) => (
                  <ProfileRow key={profile.name} profile={profile} />
                ))}
              </CardList>
            </Section>
            <Section title={t('overview.latest')}>
              {historyProblem ? <ErrorNotice error={historyProblem} /> : <LatestChanges revisions={changes} />}
            </Section>
          </>
        )}
      </Loaded>
      {creating && <NewProfileDialog onClose={() => setCreating(false)} />}
    </Page>
  );
}

function ProfileRow({
  profile: { name, active, stores },
}: {
  profile: Outputs['profiles']['overview']['profiles'][number];
}) {
  const t = useTranslations();
  const href = useHref();
  return (
    <li className="grid items-center gap-x-3 px-1.5 py-1.5 sm:grid-cols-[9rem_1fr_1fr]">
      <h3 className="flex flex-wrap items-center gap-x-2 px-2 py-1 font-medium wrap-anywhere">
        {name} {active && <Badge>{t('shell.active')}</Badge>}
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

function LatestChanges({ revisions }: { revisions: Revision[] }) {
  const t = useTranslations('overview');
  const href = useHref();
  if (revisions.length === 0)
    return <EmptyState icon={History} title={t('noChanges')} description={t('noChangesAdvice')} />;
  return (
    <CardList>
      {revisions.map((revision) => {
        const { id, profile, target, changes } = revision;
        return (
          <li key={id} className="flex flex-col gap-1.5 px-3.5 pt-2 pb-3">
            <RevisionHeading revision={revision}>
              <Link href={href('/memory', { profile, target, view: 'history' })} className="py-1 text-xs link">
                {profile} · {STORES[target].fileName}
              </Link>
            </RevisionHeading>
            <EntryChanges changes={changes.slice(0, CHANGES_SHOWN)} className="[&_p]:line-clamp-3" />
            {changes.length > CHANGES_SHOWN && (
              <p className="text-xs text-muted">{t('moreChanges', { count: changes.length - CHANGES_SHOWN })}</p>
            )}
          </li>
        );
      })}
    </CardList>
  );
}
