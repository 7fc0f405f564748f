import { useQuery } from '@tanstack/react-query';
import { PackagePlus } from 'lucide-react';
import { useTranslations } from 'next-intl';
import type { ReactNode } from 'react';
import { toast } from 'sonner';
import type { Outputs } from '@/server/api/types';
import { hasUnspacedText } from '@/server/rules/providers/names';
import { STORES } from '@/server/rules/targets';
import { trpc, useAction } from '../lib/api';
import { useUndoToast } from '../memory/history/use-undo-toast';
import type { EntrySlotProps } from '../shell/feature';
import { Button } from '../ui/button';
import { Dialog, DialogActions } from '../ui/dialog';
import { MenuItem } from '../ui/menu';
import { ErrorNotice, Notice } from '../ui/notice';
import { UserText } from '../ui/text';

type Offer = Outputs['providers']['moveOffer'];

export function MoveToProviderItem({
  showDialog,
  ...slot
}: EntrySlotProps & { showDialog: (render: (close: () => void) => ReactNode) => void }) {
  const t = useTranslations('providers.move');
  const offer = useQuery(trpc.providers.moveOffer.queryOptions({ profile: slot.profile })).data;
  if (!offer?.available) return null;
  const open = () => showDialog((close) => <MoveDialog {...slot} offer={offer} onClose={close} />);
  return (
    <MenuItem icon={PackagePlus} onSelect={open}>
      {t('action')}
    </MenuItem>
  );
}

function MoveDialog({
  profile,
  target,
  entry,
  offer,
  onClose,
}: EntrySlotProps & { offer: Offer; onClose: () => void }) {
  const t = useTranslations('providers.move');
  const announce = useUndoToast();
  const names = { provider: offer.title ?? '', file: STORES[target].fileName };
  const move = useAction(trpc.providers.move, {
    inlineError: true,
    onSuccess({ removed, revision }) {
      if (removed > 0) announce(t('done', names), profile, revision);
      else toast.warning(t('changed', names));
      onClose();
    },
  });
  return (
    <Dialog title={t('title', names)} description={t('about', names)} onClose={onClose}>
      <UserText className="max-h-60 overflow-y-auto rounded-lg bg-sunken p-3" tabIndex={0}>
        {entry}
      </UserText>
      {offer.leavesMachine && offer.leavesMachine !== 'no' && (
        <Notice tone="warning">{t(`leaves.${offer.leavesMachine}`, names)}</Notice>
      )}
      {offer.missesChinese && hasUnspacedText(entry) && <Notice tone="warning">{t('chinese', names)}</Notice>}
      <ErrorNotice error={move.error} />
      <DialogActions>
        <Button
          variant="primary"
          busy={move.isPending}
          onClick={() => move.mutate({ profile, target, entries: [entry] })}
        >
          {t('confirm')}
        </Button>
      </DialogActions>
    </Dialog>
  );
}
