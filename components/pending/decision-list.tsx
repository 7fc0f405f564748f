import { useInfiniteQuery } from '@tanstack/react-query';
import { History, Undo2 } from 'lucide-react';
import { useTranslations } from 'next-intl';
import { useEffect, useRef } from 'react';
import type { Outputs } from '@/server/api/types';
import { BY_CURSOR, trpc, useAction } from '../lib/api';
import { cn } from '../lib/cn';
import { problemOf } from '../lib/problems';
import { useProfile } from '../lib/profile';
import { useUrlParam } from '../lib/url-state';
import { RowButton } from '../memory/history/revision';
import { ErrorNotice, Loaded, LoadMore } from '../ui/notice';
import { CardList, EmptyState } from '../ui/page';
import { Badge } from '../ui/text';
import { RecordBody, RecordMeta, RecordTitle } from './record-parts';

type Decision = Outputs['pending']['decisions']['decisions'][number];

export function DecisionList() {
  const t = useTranslations('pending.decided');
  const profile = useProfile();
  const [linked] = useUrlParam('id');
  const query = useInfiniteQuery(trpc.pending.decisions.infiniteQueryOptions({ profile, limit: 30 }, BY_CURSOR));
  return (
    <Loaded query={query}>
      {({ pages }) => {
        const decisions = pages.flatMap((page) => page.decisions);
        if (decisions.length === 0) return <EmptyState icon={History} title={t('empty')} description={t('about')} />;
        return (
          <div className="flex max-w-4xl flex-col gap-3">
            <p className="text-muted">{t('about')}</p>
            <CardList aria-label={t('title')}>
              {decisions.map((decision) => (
                <DecisionRow key={decision.id} decision={decision} isLinked={String(decision.id) === linked} />
              ))}
            </CardList>
            <LoadMore query={query}>{t('older')}</LoadMore>
          </div>
        );
      }}
    </Loaded>
  );
}

function DecisionRow({ decision, isLinked }: { decision: Decision; isLinked: boolean }) {
  const t = useTranslations('pending');
  const profile = useProfile();
  const { id, outcome, edited, undoneAt, kept, revision, together } = decision;
  const undo = useAction(trpc.pending.undo, {
    inlineError: true,
    done: ({ returned }) => t('toast.putBack', { count: returned.length }),
  });
  const row = useRef<HTMLLIElement>(null);
  useEffect(() => {
    if (isLinked) row.current?.scrollIntoView({ block: 'center' });
  }, [isLinked]);
  const force = {
    label: t('decided.undoAnyway'),
    onClick: () => undo.mutate({ ...undo.variables, profile, id, force: true }),
  };
  const isApplied = outcome === 'approved' && !undoneAt;

  return (
    <li ref={row} className={cn('flex flex-col gap-2 px-3.5 pt-2.5 pb-3', isLinked && 'bg-accent-soft/50')}>
      <div className="flex min-h-7 flex-wrap items-center gap-x-2 gap-y-1">
        <Badge tone={isApplied ? 'success' : 'neutral'}>{t(`decided.${edited ? 'edited' : outcome}`)}</Badge>
        <span className="font-medium wrap-anywhere max-sm:basis-1/2 max-sm:grow">
          <RecordTitle record={decision} />
        </span>
        <RecordMeta record={decision} at={decision.at} className="flex-auto max-sm:basis-1/2" />
        {undoneAt || (!kept && revision === undefined) ? (
          <span className="text-xs text-muted">{t(undoneAt ? 'decided.undone' : 'decided.notKept')}</span>
        ) : (
          <span className="flex flex-wrap gap-1">
            {together > 1 && (
              <RowButton disabled={undo.isPending} onClick={() => undo.mutate({ profile, id, together: true })}>
                {t('decided.undoTogether', { count: together })}
              </RowButton>
            )}
            <RowButton icon={Undo2} busy={undo.isPending} onClick={() => undo.mutate({ profile, id })}>
              {t(outcome === 'approved' ? 'decided.undo' : 'decided.putBack')}
            </RowButton>
          </span>
        )}
      </div>
      <ErrorNotice error={undo.error} button={problemOf(undo.error)?.code === 'over_budget' && force} />
      {/* Colour is for what is in force. */}
      <div className={cn('flex flex-col gap-2', !isApplied && 'grayscale')}>
        <RecordBody record={decision} changes={decision.changes} />
      </div>
    </li>
  );
}
