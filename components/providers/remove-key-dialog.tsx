import { useTranslations } from 'next-intl';
import { toast } from 'sonner';
import { trpc, useAction } from '../lib/api';
import { useProfile } from '../lib/profile';
import { Button } from '../ui/button';
import { Dialog, DialogActions } from '../ui/dialog';
import { ErrorNotice } from '../ui/notice';
import { useAskAgain, type Status } from './provider-queries';
import { useNoteRestart } from './restart';

export function RemoveKeyDialog({
  provider,
  place,
  onClose,
}: {
  provider: Status;
  place: string;
  onClose: () => void;
}) {
  const t = useTranslations('providers.settings');
  const profile = useProfile();
  const noteRestart = useNoteRestart();
  const askAgain = useAskAgain();
  const removing = useAction(trpc.providers.configure, {
    inlineError: true,
    onSuccess(result) {
      const next = result.status.settings.find(({ name }) => name === 'key')?.source;
      toast.success(next ? t('anotherKey', { place: next }) : t('keyRemoved'));
      noteRestart(result);
      askAgain();
      onClose();
    },
  });
  const remove = () => removing.mutate({ profile, provider: provider.name, values: {}, removeKey: true });
  return (
    <Dialog title={t('removeKey')} onClose={onClose}>
      <p className="wrap-anywhere">{t('removeKeyAbout', { place })}</p>
      <ErrorNotice error={removing.error} />
      <DialogActions>
        <Button variant="danger" busy={removing.isPending} onClick={remove}>
          {t('removeKey')}
        </Button>
      </DialogActions>
    </Dialog>
  );
}
