import { useTranslations } from 'next-intl';
import type { RoomDialogProps } from '../shell/feature';
import { FEATURES } from '../shell/features';
import { DialogButton } from '../ui/dialog';

export function RoomButton({ label, ...props }: Omit<RoomDialogProps, 'onClose'> & { label?: string }) {
  const t = useTranslations('doctor.fix');
  const dialog = (close: () => void) =>
    FEATURES.map(({ RoomDialog }, index) => RoomDialog && <RoomDialog key={index} {...props} onClose={close} />);
  return (
    <DialogButton size="sm" dialog={dialog}>
      {label ?? t('make_room')}
    </DialogButton>
  );
}
