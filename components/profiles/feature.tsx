import { useQuery } from '@tanstack/react-query';
import { History } from 'lucide-react';
import { useTranslations } from 'next-intl';
import { useState } from 'react';
import type { Outputs } from '@/server/api/types';
import { trpc, useAction } from '../lib/api';
import { useHref } from '../lib/profile';
import { AttentionRow } from '../shell/attention-row';
import type { PageFeature } from '../shell/feature';
import { Button } from '../ui/button';
import { Select } from '../ui/fields';
import { CardList, Section } from '../ui/page';

type Earlier = Outputs['profiles']['earlier']['records'][number];

export const profilesFeature: PageFeature = { Attention: Questions, SettingsSection: EarlierRecords };

function useEarlierRecords(): Earlier[] {
  return useQuery(trpc.profiles.earlier.queryOptions()).data?.records ?? [];
}

function Questions() {
  const t = useTranslations('profiles');
  const href = `${useHref()('/settings')}#earlier-records`;
  return useEarlierRecords()
    .filter(({ unanswered }) => unanswered)
    .map(({ id, name }) => (
      <AttentionRow
        key={id}
        icon={History}
        tone="accent"
        href={href}
        title={t('found', { name })}
        detail={t('decide')}
      />
    ));
}

function EarlierRecords() {
  const t = useTranslations('profiles');
  const records = useEarlierRecords();
  if (records.length === 0) return null;
  return (
    <div id="earlier-records" ref={scrollToIfLinked}>
      <Section title={t('title')} description={t('about')}>
        <CardList aria-label={t('title')}>
          {records.map((earlier) => (
            <EarlierRow key={earlier.id} earlier={earlier} />
          ))}
        </CardList>
      </Section>
    </div>
  );
}

/** The section arrives after the browser has looked for it. */
function scrollToIfLinked(section: HTMLElement | null): void {
  if (section && location.hash === `#${section.id}`) section.scrollIntoView();
}

function EarlierRow({ earlier: { id, name, path, candidates, unanswered, ...counts } }: { earlier: Earlier }) {
  const t = useTranslations('profiles');
  const [chosen, setChosen] = useState(name);
  const profile = candidates.includes(chosen) ? chosen : candidates[0];
  const claim = useAction(trpc.profiles.claim, { done: (_list, input) => t('claimed', input) });
  const keepApart = useAction(trpc.profiles.keepApart);
  return (
    <li className="flex flex-col gap-2 px-4 py-3">
      <div>
        <p className="font-medium">{name}</p>
        <code className="font-mono text-xs wrap-anywhere text-muted">{path}</code>
        <p className="text-[13px] text-muted">{t('holds', counts)}</p>
      </div>
      {profile !== undefined && (
        <div className="flex flex-wrap items-center gap-2">
          {candidates.length > 1 && (
            <Select aria-label={t('which')} value={profile} onValue={setChosen} options={candidates} />
          )}
          <Button busy={claim.isPending} once onClick={() => claim.mutate({ id, profile })}>
            {t('claim', { profile })}
          </Button>
          {unanswered && (
            <Button variant="ghost" busy={keepApart.isPending} once onClick={() => keepApart.mutate({ id })}>
              {t('keepApart')}
            </Button>
          )}
        </div>
      )}
    </li>
  );
}
