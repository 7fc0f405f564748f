import { useMutation } from '@tanstack/react-query';
import { Trash2 } from 'lucide-react';
import { useTranslations } from 'next-intl';
import { useState } from 'react';
import { toast } from 'sonner';
import { queryClient, trpc } from '../../lib/api';
import { Button, IconButton } from '../../ui/button';
import { Dialog, DialogActions } from '../../ui/dialog';
import { ErrorNotice } from '../../ui/notice';

interface DeleteSessionProps {
  profile: string;
  sessionId: string;
  onDeleted: () => void;
}

/** For a session that was recorded or imported here. */
export function DeleteSessionButton({ profile, sessionId, onDeleted }: DeleteSessionProps) {
  const t = useTranslations('agents.deleting');
  const [open, setOpen] = useState(false);
  // Not `useAction`, which would first reload the transcript that has just gone.
  const deletion = useMutation(
    trpc.agents.sessions.delete.mutationOptions({
      onSuccess() {
        toast.success(t('done'));
        setOpen(false);
        onDeleted();
        void queryClient.invalidateQueries();
      },
    }),
  );
  return (
    <>
      <IconButton icon={Trash2} label={t('title')} onClick={() => setOpen(true)} />
      {open && (
        <Dialog title={t('title')} description={t('about')} onClose={() => setOpen(false)}>
          <ErrorNotice error={deletion.error} />
          <DialogActions>
            <Button
              variant="danger"
              busy={deletion.isPending}
              onClick={() => deletion.mutate({ profile, id: sessionId })}
            >
              {t('confirm')}
            </Button>
          </DialogActions>
        </Dialog>
      )}
    </>
  );
}
