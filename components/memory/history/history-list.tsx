import { useInfiniteQuery } from '@tanstack/react-query';
import { History, RotateCcw, Undo2 } from 'lucide-react';
import { useTranslations } from 'next-intl';
import { useState } from 'react';
import type { Target } from '@/server/rules/targets';
import { trpc, useAction } from '../../lib/api';
import { problemOf } from '../../lib/problems';
import { useProfile } from '../../lib/profile';
import { Button } from '../../ui/button';
import { ErrorNotice, Loaded, LoadMore } from '../../ui/notice';
import { CardList, EmptyState } from '../../ui/page';
import { EntryChanges } from '../text-diff';
import { OtherStores } from './other-stores';
import { RestoreDialog } from './restore-dialog';
import { RevisionHeading, type Revision } from './revision-heading';
import { useUndoToast } from './use-undo-toast';

export function HistoryList({ target }: { target: Target }) {
  const t = useTranslations('history');
  const profile = useProfile();
  const history = useInfiniteQuery(
    trpc.history.list.infiniteQueryOptions(
      { profile, target, limit: 30 },
      { getNextPageParam: (page) => page.nextCursor },
    ),
  );
  return (
    <Loaded query={history}>
      {({ pages }) =>
        pages[0]?.revisions.length === 0 ? (
          <EmptyState icon={History} title={t('empty')} description={t('emptyAdvice')} />
        ) : (
          <>
            <p className="-mb-2 text-muted">{t('about')}</p>
            <CardList aria-label={t('title')}>
              {pages
                .flatMap((page) => page.revisions)
                .map((revision, index) => (
                  <RevisionRow key={revision.id} revision={revision} isLatest={index === 0} />
                ))}
            </CardList>
            <LoadMore query={history}>{t('older')}</LoadMore>
          </>
        )
      }
    </Loaded>
  );
}

export function RevisionRow({ revision, isLatest }: { revision: Revision; isLatest: boolean }) {
  const t = useTranslations('history');
  const announce = useUndoToast();
  const [restoring, setRestoring] = useState(false);
  const { profile, id, changes, also, cause, undone } = revision;
  const undo = useAction(trpc.history.undo, {
    inlineError: true,
    onSuccess: (result) => announce(t('undone'), result.profile, result.revision),
  });
  const force = problemOf(undo.error)?.code === 'over_budget' && (
    <Button size="sm" onClick={() => undo.mutate({ profile, id, force: true })}>
      {t('undoAnyway')}
    </Button>
  );
  return (
    <li className="flex flex-col gap-1.5 px-3.5 pt-2 pb-3">
      <RevisionHeading revision={revision}>
        {undone && <span className="px-2.5 text-xs text-muted">{t('undone')}</span>}
        {cause !== 'baseline' && !undone && (
          <Button once variant="ghost" size="sm" busy={undo.isPending} onClick={() => undo.mutate({ profile, id })}>
            <Undo2 />
            {t('undo')}
          </Button>
        )}
        {!isLatest && (
          <Button once variant="ghost" size="sm" onClick={() => setRestoring(true)}>
            <RotateCcw />
            {t('restore')}
          </Button>
        )}
      </RevisionHeading>
      <ErrorNotice error={undo.error} action={force} />
      <EntryChanges changes={changes} />
      {changes.length + also.length === 0 && (
        <p className="text-muted">{cause === 'baseline' ? t('held', { count: revision.entryCount }) : t('formOnly')}</p>
      )}
      <OtherStores stores={also} />
      {restoring && <RestoreDialog revision={revision} onClose={() => setRestoring(false)} />}
    </li>
  );
}
