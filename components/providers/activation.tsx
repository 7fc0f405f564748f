import { useTranslations } from 'next-intl';
import { useState } from 'react';
import { toast } from 'sonner';
import { trpc, useAction } from '../lib/api';
import { useProfile } from '../lib/profile';
import { Button } from '../ui/button';
import { Dialog, DialogActions } from '../ui/dialog';
import { Notice } from '../ui/notice';
import type { Status, StatusView } from './provider-queries';
import { useNoteRestart } from './restart';

/** Asks first when conversations would start to leave the machine, or another provider would be switched off. */
export function ActivateButton({ view, provider }: { view: StatusView; provider: Status }) {
  const t = useTranslations('providers');
  const noteRestart = useNoteRestart();
  const [isAsking, setAsking] = useState(false);
  const names = { provider: provider.title };
  const activate = useAction(trpc.providers.activate, {
    onSuccess(result) {
      toast.success(t('activation.done', names));
      noteRestart(result);
      setAsking(false);
    },
  });
  const run = () => activate.mutate({ profile: view.profile, provider: provider.name });
  const replaced = view.providers.find(({ active, name }) => active && name !== provider.name)?.title;
  const previous = replaced ?? (provider.active ? null : view.active);
  const isHarmless = provider.leavesMachine === 'no' && previous === null;
  return (
    <>
      <Button variant="primary" busy={activate.isPending} onClick={isHarmless ? run : () => setAsking(true)}>
        {t('activation.activate')}
      </Button>
      {isAsking && (
        <Dialog
          title={t('activation.title', names)}
          description={t('activation.about', names)}
          onClose={() => setAsking(false)}
        >
          <Notice tone={provider.leavesMachine === 'no' ? 'neutral' : 'warning'}>
            {t(`leavesAbout.${provider.leavesMachine}`)}
          </Notice>
          {previous && <Notice>{t('activation.replaces', { previous })}</Notice>}
          <DialogActions>
            <Button variant="primary" busy={activate.isPending} onClick={run}>
              {t('activation.activate')}
            </Button>
          </DialogActions>
        </Dialog>
      )}
    </>
  );
}

export function TurnOffButton() {
  const t = useTranslations('providers.activation');
  const profile = useProfile();
  const noteRestart = useNoteRestart();
  const turnOff = useAction(trpc.providers.deactivate, {
    onSuccess(result) {
      toast.success(t('turnedOff'));
      noteRestart(result);
    },
  });
  return (
    <Button busy={turnOff.isPending} onClick={() => turnOff.mutate({ profile })}>
      {t('turnOff')}
    </Button>
  );
}
