import { useQuery } from '@tanstack/react-query';
import { useTranslations } from 'next-intl';
import { useState } from 'react';
import type { Verdict } from '@/server/rules/doctor/verdicts';
import { trpc } from '../lib/api';
import { useProfile } from '../lib/profile';
import { JudgeNote } from '../meaning/judge-note';
import { Button } from '../ui/button';
import { ErrorNotice, Loaded, Notice } from '../ui/notice';
import { Card, CardList, Section } from '../ui/page';
import { Note } from '../ui/rows';
import { Badge, type Tone } from '../ui/text';
import { CheckRow } from './check-row';
import { EvidenceList, type Diagnosis } from './evidence';
import { FixPanel } from './fix-panel';

export const whileIndexing = ({ state }: { state: { data?: { indexing: boolean } } }) =>
  state.data?.indexing ? 2000 : false;

const TONES: Partial<Record<Verdict, Tone>> = {
  saved: 'success',
  staged: 'accent',
  moved: 'accent',
  other_profile: 'accent',
  contradicted: 'danger',
  unsure: 'neutral',
  refused: 'danger',
  claimed_not_saved: 'danger',
  only_mentioned: 'neutral',
  not_found: 'neutral',
};

export function DiagnosisView({ fact }: { fact: string }) {
  const t = useTranslations('doctor');
  const profile = useProfile();
  const { diagnose } = trpc.doctor;
  const local = useQuery(diagnose.queryOptions({ profile, fact }, { refetchInterval: whileIndexing }));
  // The provider may be remote, so it is asked on a click and never by a reload.
  const asked = useQuery(diagnose.queryOptions({ profile, fact, askProvider: true }, { enabled: false, gcTime: 0 }));
  const [askedAt, setAskedAt] = useState<Verdict>();
  const data = (askedAt !== undefined && askedAt === local.data?.verdict && asked.data) || local.data;

  const askProvider = (
    <Button
      size="sm"
      busy={asked.isFetching}
      onClick={() => {
        setAskedAt(local.data?.verdict);
        void asked.refetch();
      }}
    >
      {t('askProvider')}
    </Button>
  );
  return (
    <Loaded query={{ data, error: local.error, refetch: local.refetch }}>
      {(diagnosis) => (
        <>
          <ErrorNotice error={asked.error} />
          <VerdictCard diagnosis={diagnosis} />
          <Section title={t('checksTitle')}>
            <CardList>
              {diagnosis.checks.map((check) => (
                <CheckRow
                  key={check.id}
                  check={check}
                  action={check.id === 'provider' && check.code !== 'provider_absent' && askProvider}
                />
              ))}
            </CardList>
          </Section>
        </>
      )}
    </Loaded>
  );
}

function VerdictCard({ diagnosis }: { diagnosis: Diagnosis }) {
  const t = useTranslations('doctor');
  const { verdict, evidence, nearMisses, closest, model, checks, fix } = diagnosis;
  const unknown = checks.filter(({ status }) => status === 'unknown').length;
  return (
    <Card role="region" aria-label={t('verdict')} className="divide-y">
      <div className="flex flex-col gap-3 p-4">
        <div aria-live="polite">
          <div className="flex flex-wrap items-center gap-x-2.5 gap-y-1">
            <h2 className="text-base font-semibold">{t(`verdicts.${verdict}`)}</h2>
            <Badge tone={TONES[verdict] ?? 'warning'} className="font-mono">
              {verdict}
            </Badge>
          </div>
          <p className="mt-0.5 text-muted">{t(`summaries.${verdict}`)}</p>
        </div>
        <EvidenceList evidence={evidence} />
        {model && (
          <Notice tone={model.recurs ? 'warning' : 'neutral'}>
            {t(model.recurs ? 'modelRecurs' : 'modelOnce', { name: model.name, count: model.emptyClaims })}
          </Notice>
        )}
        {verdict !== 'contradicted' && <Entries title={t('nearMisses')} evidence={nearMisses} />}
        <Entries title={t('closest')} evidence={closest} />
        <JudgeNote {...diagnosis} />
        {unknown > 0 && <Note>{t('someUnknown', { count: unknown })}</Note>}
      </div>
      {fix && (
        <div className="p-4">
          <FixPanel key={verdict} diagnosis={diagnosis} fix={fix} />
        </div>
      )}
    </Card>
  );
}

function Entries({ title, evidence }: { title: string; evidence: Diagnosis['evidence'] }) {
  if (evidence.length === 0) return null;
  return (
    <div className="flex flex-col gap-1.5">
      <h3 className="text-[13px] font-medium">{title}</h3>
      <EvidenceList evidence={evidence} />
    </div>
  );
}
