import { useQuery } from '@tanstack/react-query';
import { useTranslations } from 'next-intl';
import { STORES } from '@/server/rules/targets';
import { truncate } from '@/server/rules/text';
import { trpc, useAction } from '../../lib/api';
import { Button } from '../../ui/button';
import { Dialog, DialogActions, DialogFooter } from '../../ui/dialog';
import { ErrorNotice, Loaded, Notice } from '../../ui/notice';
import { EntryChanges } from '../text-diff';
import { OtherStores } from './other-stores';
import type { Revision } from './revision-heading';
import { useUndoToast } from './use-undo-toast';

export function RestoreDialog({
  revision: { profile, id, target },
  onClose,
}: {
  revision: Revision;
  onClose: () => void;
}) {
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
      <DialogFooter>
        <ErrorNotice error={restore.error} />
        <DialogActions>
          <Button
            variant="primary"
            disabled={!detail.data}
            busy={restore.isPending}
            onClick={() => restore.mutate({ profile, id })}
          >
            {t('confirm')}
          </Button>
        </DialogActions>
      </DialogFooter>
    </Dialog>
  );
}
