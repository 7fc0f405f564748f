import { useQuery } from '@tanstack/react-query';
import { useTranslations } from 'next-intl';
import { useState } from 'react';
import type { Verdict } from '@/server/rules/doctor/verdicts';
import { correctEntry } from '@/server/rules/meaning/amend';
import { trpc, useAction } from '../lib/api';
import { useHref, useProfile } from '../lib/profile';
import { JudgeNote } from '../meaning/judge-note';
import { useUndoToast } from '../memory/history/use-undo-toast';
import { Button, ButtonLink } from '../ui/button';
import { Dialog, DialogActions, DialogButton } from '../ui/dialog';
import { Checkbox } from '../ui/fields';
import { ErrorNotice, Loaded, Notice } from '../ui/notice';
import { Card, CardList, Section } from '../ui/page';
import { Note } from '../ui/rows';
import { Badge, CodeBlock, type Tone } from '../ui/text';
import { CheckRow } from './check-row';
import { EntryForm } from './entry-form';
import { EvidenceList, type Diagnosis, type Fix } from './evidence';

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
        {verdict !== 'contradicted' && <Entries title={t('verdicts.contradicted')} evidence={nearMisses} />}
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

/** What to do about a verdict: in one click where that is possible. */
function FixPanel({ diagnosis, fix }: { diagnosis: Diagnosis; fix: Fix }) {
  const t = useTranslations('doctor.fix');
  const href = useHref();
  const announce = useUndoToast();
  const { profile, fact, verdict, nearMisses } = diagnosis;
  // A model may see a clash between two unrelated things, so its word alone does not aim the fix at an entry.
  const [isReplacing, setReplacing] = useState(verdict === 'contradicted' && diagnosis.judge === 'words');
  const fixing = useAction(trpc.doctor.fix, {
    inlineError: true,
    onSuccess({ action, revision }) {
      announce(t(action === 'enable' ? 'enabled' : action === 'put_back' ? 'queued' : 'saved'), profile, revision);
    },
  });

  const link = (label: string, to: string) => (
    <ButtonLink variant="primary" href={to}>
      {label}
    </ButtonLink>
  );

  switch (fix.action) {
    case 'add':
    case 'copy':
    case 'restore':
    case 'reword': {
      const [near] = fix.action === 'reword' ? [] : nearMisses;
      const replaces = isReplacing && near ? { text: near.text, target: near.target ?? fix.target } : undefined;
      return (
        <EntryForm
          draft={replaces && near ? { ...fix, text: correctEntry(near.text, near.clause ?? near.text, fix.text) } : fix}
          replaces={fix.action === 'reword' ? fix : replaces}
          submitLabel={t(replaces ? 'replace' : fix.action)}
          saving={fixing}
          onSave={(entry) => fixing.mutateAsync({ profile, fact, verdict, ...entry, replaces: replaces?.text })}
        >
          {near && (
            <Checkbox
              label={t('replaceNear', { count: nearMisses.length })}
              checked={isReplacing}
              onValue={setReplacing}
            />
          )}
        </EntryForm>
      );
    }
    case 'enable':
    case 'put_back':
      return (
        <div className="flex flex-col items-start gap-2">
          <ErrorNotice error={fixing.error} />
          <Button variant="primary" busy={fixing.isPending} onClick={() => fixing.mutate({ profile, fact, verdict })}>
            {t(fix.action)}
          </Button>
        </div>
      );
    case 'review':
      return link(t('review'), href('/pending', { id: fix.id }));
    case 'repair':
      return link(t('repair'), href('/memory', { target: fix.target }));
    case 'open_provider':
      return link(t('open_provider'), href('/providers'));
    case 'open_skill': {
      const skill = (close: () => void) => (
        <Dialog wide title={fix.name} description={fix.path} onClose={close}>
          <CodeBlock text={fix.content} />
          <DialogActions />
        </Dialog>
      );
      return (
        <DialogButton variant="primary" dialog={skill}>
          {t('open_skill')}
        </DialogButton>
      );
    }
    case 'new_chat':
      return (
        <div className="flex flex-col gap-2">
          <p>{t(fix.agentSession ? 'newSession' : 'new_chat')}</p>
          <CodeBlock text={fix.agentSession ? `memdesk sessions new -p ${profile} ${fix.agentSession}` : '/new'} />
        </div>
      );
    default:
      return null;
  }
}
