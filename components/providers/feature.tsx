import { useQuery } from '@tanstack/react-query';
import { Boxes, PackagePlus, PlugZap } from 'lucide-react';
import { useTranslations } from 'next-intl';
import { toast } from 'sonner';
import type { Outputs } from '@/server/api/types';
import { hasUnspacedText } from '@/server/rules/providers/names';
import { STORES } from '@/server/rules/targets';
import { trpc, useAction } from '../lib/api';
import { useHref } from '../lib/profile';
import { useUndoToast } from '../memory/history/use-undo-toast';
import { AttentionRow } from '../shell/attention-row';
import type { EntrySlotProps, PageFeature, ShowDialog } from '../shell/feature';
import { ConfirmDialog } from '../ui/dialog';
import { MenuItem } from '../ui/menu';
import { Notice } from '../ui/notice';
import { UserText } from '../ui/text';
import { useStatus } from './provider-queries';

export const providersFeature: PageFeature = {
  nav: { href: '/providers', icon: Boxes, label: 'providers' },
  Attention: ProviderAttention,
  EntryMenuItems: MoveToProviderItem,
};

/** Only what the files show: the Overview contacts no provider. */
function ProviderAttention() {
  const t = useTranslations('providers.attention');
  const href = useHref();
  const active = useStatus().data?.providers.find((provider) => provider.active);
  if (!active || (active.configured && !active.disabled)) return null;
  return (
    <AttentionRow
      icon={PlugZap}
      href={href('/providers', { provider: active.name, view: 'settings' })}
      title={t(active.disabled ? 'disabled' : 'notConfigured', { provider: active.title })}
      detail={t('detail')}
    />
  );
}

type Offer = Outputs['providers']['moveOffer'];

function MoveToProviderItem({ showDialog, ...slot }: EntrySlotProps & { showDialog: ShowDialog }) {
  const t = useTranslations('providers.move');
  const offer = useQuery(trpc.providers.moveOffer.queryOptions({ profile: slot.profile })).data;
  if (!offer?.available) return null;
  const open = () => showDialog((close) => <MoveDialog slot={slot} offer={offer} onClose={close} />);
  return (
    <MenuItem icon={PackagePlus} onSelect={open}>
      {t('action')}
    </MenuItem>
  );
}

function MoveDialog({ slot, offer, onClose }: { slot: EntrySlotProps; offer: Offer; onClose: () => void }) {
  const t = useTranslations('providers.move');
  const { profile, target, entry } = slot;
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
    <ConfirmDialog
      title={t('title', names)}
      description={t('about', names)}
      label={t('confirm')}
      action={move}
      onConfirm={() => move.mutate({ profile, target, entries: [entry] })}
      onClose={onClose}
    >
      <UserText className="max-h-60 overflow-y-auto rounded-lg bg-sunken p-3" tabIndex={0}>
        {entry}
      </UserText>
      {offer.leavesMachine && offer.leavesMachine !== 'no' && (
        <Notice tone="warning">{t(`leaves.${offer.leavesMachine}`, names)}</Notice>
      )}
      {offer.missesChinese && hasUnspacedText(entry) && <Notice tone="warning">{t('chinese', names)}</Notice>}
    </ConfirmDialog>
  );
}
