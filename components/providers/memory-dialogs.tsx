import { useMutation } from '@tanstack/react-query';
import { useTranslations } from 'next-intl';
import { useState } from 'react';
import { toast } from 'sonner';
import { truncate } from '@/server/rules/text';
import { trpc } from '../lib/api';
import { Button } from '../ui/button';
import { Dialog, DialogActions } from '../ui/dialog';
import { Form, Textarea } from '../ui/fields';
import { ErrorNotice } from '../ui/notice';
import { UserText } from '../ui/text';
import { useAskAgain, useScope, type Memory, type Status } from './provider-queries';

interface DialogProps {
  provider: Status;
  onClose: () => void;
}

export function AddMemoryDialog({ provider, onClose }: DialogProps) {
  const t = useTranslations('providers');
  const scope = useScope(provider.name);
  const [text, setText] = useState('');
  const names = { provider: provider.title };
  const add = useMutation(
    trpc.providers.memories.add.mutationOptions({
      onSettled: useAskAgain(),
      onSuccess({ outcome }) {
        toast[outcome === 'stored' ? 'success' : 'info'](t(`memories.added.${outcome}`, names));
        onClose();
      },
    }),
  );
  return (
    <Dialog
      title={t('memories.addTo', names)}
      description={t(`leavesAbout.${provider.leavesMachine}`)}
      onClose={onClose}
    >
      <Form onSubmit={() => add.mutate({ ...scope, text })}>
        <Textarea label={t('memories.text')} value={text} onValue={setText} />
        <ErrorNotice error={add.error} />
        <DialogActions>
          <Button type="submit" variant="primary" disabled={text.trim() === ''} busy={add.isPending}>
            {t('memories.store')}
          </Button>
        </DialogActions>
      </Form>
    </Dialog>
  );
}

export function DeleteMemoryDialog({ provider, memory, onClose }: DialogProps & { memory: Memory }) {
  const t = useTranslations('providers.memories');
  const scope = useScope(provider.name);
  const names = { provider: provider.title };
  const remove = useMutation(
    trpc.providers.memories.delete.mutationOptions({
      onSettled: useAskAgain(),
      onSuccess() {
        toast.success(t('deleted', names));
        onClose();
      },
    }),
  );
  return (
    <Dialog title={t('deleteFrom', names)} description={t('deleteAbout')} onClose={onClose}>
      <UserText className="rounded-lg bg-sunken p-3">{truncate(memory.text, 600)}</UserText>
      <ErrorNotice error={remove.error} />
      <DialogActions>
        <Button variant="danger" busy={remove.isPending} onClick={() => remove.mutate({ ...scope, id: memory.id })}>
          {t('delete')}
        </Button>
      </DialogActions>
    </Dialog>
  );
}
