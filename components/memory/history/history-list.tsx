import { useInfiniteQuery, useQuery } from '@tanstack/react-query';
import { History, RotateCcw, Undo2 } from 'lucide-react';
import { useTranslations } from 'next-intl';
import { STORES, type Target } from '@/server/rules/targets';
import { truncate } from '@/server/rules/text';
import { BY_CURSOR, trpc, useAction } from '../../lib/api';
import { problemOf } from '../../lib/problems';
import { useProfile } from '../../lib/profile';
import { Confirm, Dialog, useDialog } from '../../ui/dialog';
import { ErrorNotice, Loaded, LoadMore, Notice } from '../../ui/notice';
import { CardList, EmptyState } from '../../ui/page';
import { EntryChanges } from '../text-diff';
import { OtherStores, RevisionItem, RowButton, type Revision } from './revision';
import { useUndoToast } from './use-undo-toast';

export function HistoryList({ target }: { target: Target }) {
  const t = useTranslations('history');
  const profile = useProfile();
  const history = useInfiniteQuery(trpc.history.list.infiniteQueryOptions({ profile, target, limit: 30 }, BY_CURSOR));
  return (
    <Loaded query={history}>
      {({ pages }) => {
        const revisions = pages.flatMap((page) => page.revisions);
        if (revisions.length === 0)
          return <EmptyState icon={History} title={t('empty')} description={t('emptyAdvice')} />;
        return (
          <>
            <p className="-mb-2 text-muted">{t('about')}</p>
            <CardList aria-label={t('title')}>
              {revisions.map((revision, index) => (
                <RevisionRow key={revision.id} revision={revision} isLatest={index === 0} />
              ))}
            </CardList>
            <LoadMore query={history}>{t('older')}</LoadMore>
          </>
        );
      }}
    </Loaded>
  );
}

export function RevisionRow({ revision, isLatest }: { revision: Revision; isLatest: boolean }) {
  const t = useTranslations('history');
  const announce = useUndoToast();
  const [dialog, openRestore] = useDialog((close) => <RestoreDialog revision={revision} onClose={close} />);
  const { profile, id, changes, also, cause, undone } = revision;
  const undo = useAction(trpc.history.undo, {
    inlineError: true,
    onSuccess: (result) => announce(t('undone'), result.profile, result.revision),
  });
  const force = { label: t('undoAnyway'), onClick: () => undo.mutate({ profile, id, force: true }) };
  const actions = (
    <>
      {undone && <span className="px-2.5 text-xs text-muted">{t('undone')}</span>}
      {cause !== 'baseline' && !undone && (
        <RowButton icon={Undo2} busy={undo.isPending} onClick={() => undo.mutate({ profile, id })}>
          {t('undo')}
        </RowButton>
      )}
      {!isLatest && (
        <RowButton icon={RotateCcw} onClick={openRestore}>
          {t('restore')}
        </RowButton>
      )}
    </>
  );
  return (
    <RevisionItem revision={revision} actions={actions}>
      <ErrorNotice error={undo.error} button={problemOf(undo.error)?.code === 'over_budget' && force} />
      <EntryChanges changes={changes} />
      {changes.length + also.length === 0 && (
        <p className="text-muted">{cause === 'baseline' ? t('held', { count: revision.entryCount }) : t('formOnly')}</p>
      )}
      <OtherStores stores={also} />
      {dialog}
    </RevisionItem>
  );
}

function RestoreDialog({ revision: { profile, id, target }, onClose }: { revision: Revision; onClose: () => void }) {
  const t = useTranslations('history.restoring');
  const announce = useUndoToast();
  const detail = useQuery(trpc.history.show.queryOptions({ profile, id }));
  const restore = useAction(trpc.history.restore, {
    inlineError: true,
    onSuccess(result) {
      announce(t('done'), profile, result.revision);
      onClose();
    },
  });
  return (
    <Dialog wide title={t('title', { file: STORES[target].fileName })} description={t('about')} onClose={onClose}>
      <Loaded query={detail}>
        {({ restoreChanges, restoreAlso, toSkills, leftOut }) => (
          <>
            {restoreChanges.length > 0 ? <EntryChanges changes={restoreChanges} /> : <Notice>{t('same')}</Notice>}
            <OtherStores stores={restoreAlso} />
            {toSkills.length > 0 && <Notice>{t('toSkills', { count: toSkills.length })}</Notice>}
            {leftOut.map((entry) => (
              <Notice key={entry} tone="warning">
                {t('leftOut', { entry: truncate(entry, 120) })}
              </Notice>
            ))}
          </>
        )}
      </Loaded>
      <Confirm
        sticky
        action={restore}
        label={t('confirm')}
        disabled={!detail.data}
        onConfirm={() => restore.mutate({ profile, id })}
      />
    </Dialog>
  );
}
