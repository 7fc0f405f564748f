'use client';

import { useQuery } from '@tanstack/react-query';
import { CircleCheck } from 'lucide-react';
import { useTranslations } from 'next-intl';
import { trpc } from '../lib/api';
import { useProfile } from '../lib/profile';
import { JudgeNote } from '../meaning/judge-note';
import { ErrorNotice, Loaded } from '../ui/notice';
import { Card, CardList, Page } from '../ui/page';
import { FindingRow, type Finding } from './finding-row';

export function CheckupPage() {
  const t = useTranslations('checkup');
  const checkup = useQuery(trpc.checkup.run.queryOptions({ profile: useProfile() }));
  return (
    <Page title={t('title')} description={t('about')}>
      <Loaded query={checkup}>
        {({ findings, unsure, kept, problems, ...judged }) => (
          <div className="flex flex-col gap-4">
            {problems.map((problem, index) => (
              <ErrorNotice key={index} error={problem} />
            ))}
            {findings.length > 0 && <FindingList label={t('count', { count: findings.length })} findings={findings} />}
            {findings.length + problems.length === 0 && (
              <Card className="flex items-center gap-2.5 px-3.5 py-3 text-muted">
                <CircleCheck className="text-success" />
                {t('none')}
              </Card>
            )}
            <Folded title={t('unsure', { count: unsure.length })} about={t('unsureAbout')} findings={unsure} />
            <Folded title={t('kept', { count: kept.length })} about={t('keptAbout')} findings={kept} isKept />
            <JudgeNote {...judged} />
          </div>
        )}
      </Loaded>
    </Page>
  );
}

function Folded({ title, about, ...list }: { title: string; about: string; findings: Finding[]; isKept?: boolean }) {
  if (list.findings.length === 0) return null;
  return (
    <details>
      <summary className="cursor-pointer font-medium">{title}</summary>
      <p className="mt-1 mb-2 text-[13px] text-muted">{about}</p>
      <FindingList label={title} {...list} />
    </details>
  );
}

function FindingList({ label, findings, isKept }: { label: string; findings: Finding[]; isKept?: boolean }) {
  return (
    <CardList aria-label={label}>
      {findings.map((finding) => (
        <FindingRow key={finding.id} finding={finding} isKept={isKept} />
      ))}
    </CardList>
  );
}
