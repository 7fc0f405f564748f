import { useQuery } from '@tanstack/react-query';
import { CircleCheck } from 'lucide-react';
import { useTranslations } from 'next-intl';
import { useState } from 'react';
import type { Outputs } from '@/server/api/types';
import { isLost } from '@/server/rules/doctor/verdicts';
import { trpc, useAction } from '../lib/api';
import { useProfile } from '../lib/profile';
import { useUrlChoice } from '../lib/url-state';
import { JudgeNote } from '../meaning/judge-note';
import { useUndoToast } from '../memory/history/use-undo-toast';
import { Button } from '../ui/button';
import { ErrorNotice, Notice } from '../ui/notice';
import { Card, CardList } from '../ui/page';
import { LoadedSection, Note } from '../ui/rows';
import { Badge } from '../ui/text';
import { whileIndexing } from './diagnosis';
import { EntryForm } from './entry-form';
import { EvidenceList } from './evidence';

type LostItem = Outputs['doctor']['lost']['items'][number];

const PAGE_SIZE = 5;

export function LostSection() {
  const t = useTranslations('doctor.lost');
  const [view, setView] = useUrlChoice('lost', ['open', 'dismissed']);
  const [shown, setShown] = useState(PAGE_SIZE);
  const dismissed = view === 'dismissed';
  const input = { profile: useProfile(), dismissed };
  const lost = useQuery(trpc.doctor.lost.queryOptions(input, { refetchInterval: whileIndexing }));
  const count = lost.data?.dismissed ?? 0;
  const toggle = (dismissed || count > 0) && (
    <Button variant="ghost" size="sm" onClick={() => setView(dismissed ? 'open' : 'dismissed')}>
      {dismissed ? t('showOpen') : t('showDismissed', { count })}
    </Button>
  );
  return (
    <LoadedSection
      title={t(dismissed ? 'dismissedTitle' : 'title')}
      description={t('about')}
      actions={toggle}
      query={lost}
    >
      {({ items, indexing, truncated, problems, ...judged }) => (
        <>
          {problems.map((problem, index) => (
            <ErrorNotice key={index} tone="warning" error={problem} />
          ))}
          {indexing && <Notice>{t('indexing')}</Notice>}
          {items.length > 0 && (
            <CardList aria-label={t('title')}>
              {items.slice(0, shown).map((item) => (
                <LostRow key={item.id} item={item} isDismissed={dismissed} />
              ))}
            </CardList>
          )}
          {items.length === 0 && problems.length === 0 && !indexing && (
            <Card className="flex items-center gap-2.5 px-3.5 py-3 text-muted">
              <CircleCheck className="text-success" />
              {t(dismissed ? 'noneDismissed' : 'none')}
            </Card>
          )}
          {items.length > shown && (
            <Button className="self-start" onClick={() => setShown(shown + 4 * PAGE_SIZE)}>
              {t('more', { count: items.length - shown })}
            </Button>
          )}
          {(items.length > 0 || judged.judgeProblem) && <JudgeNote {...judged} />}
          {truncated && <Note>{t('truncated')}</Note>}
        </>
      )}
    </LoadedSection>
  );
}

function LostRow({ item, isDismissed }: { item: LostItem; isDismissed: boolean }) {
  const t = useTranslations('doctor');
  const profile = useProfile();
  const { doctor } = trpc;
  const announce = useUndoToast();
  const { id, kind, times, error, excerpt, nearMisses, draft, target } = item;
  const saving = useAction(doctor.saveLost, {
    inlineError: true,
    onSuccess: ({ revision }) => announce(t('fix.saved'), profile, revision),
  });
  const marking = useAction(isDismissed ? doctor.undismissLost : doctor.dismissLost);
  // An entry that matches has left the list by itself, and is then not found.
  const closing = useAction(doctor.dismissLost, { inlineError: true });
  return (
    <li className="flex flex-col gap-2.5 p-3.5">
      <div className="flex flex-wrap items-center gap-x-2 gap-y-1 text-[13px] wrap-anywhere text-muted">
        <Badge tone={isLost(item) ? 'warning' : 'neutral'}>{t(`verdicts.${kind}`)}</Badge>
        {times > 1 && <Badge>{t('lost.times', { count: times })}</Badge>}
        <Button
          variant="ghost"
          size="sm"
          className="ml-auto"
          busy={marking.isPending}
          onClick={() => marking.mutate({ profile, id })}
        >
          {t(isDismissed ? 'lost.undismiss' : 'lost.dismiss')}
        </Button>
        {error && <p className="w-full">{t('lost.answer', { error })}</p>}
      </div>
      <EvidenceList
        evidence={[...excerpt.filter(({ text, kind }) => kind !== 'call' || text !== draft), ...nearMisses]}
      />
      <EntryForm
        draft={{ text: draft, target }}
        submitLabel={t('fix.add')}
        saving={saving}
        onSave={(entry) => saving.mutateAsync({ profile, id, ...entry })}
        onSavedWithRoom={() => closing.mutate({ profile, id, saved: true })}
      />
    </li>
  );
}
