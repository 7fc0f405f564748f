import { useTranslations } from 'next-intl';
import { useState } from 'react';
import type { RoomDialogProps } from '../shell/feature';
import { FEATURES } from '../shell/features';
import { Button } from '../ui/button';

export function RoomButton({ label, ...props }: Omit<RoomDialogProps, 'onClose'> & { label?: string }) {
  const t = useTranslations('doctor.fix');
  const [isOpen, setOpen] = useState(false);
  return (
    <>
      <Button size="sm" onClick={() => setOpen(true)}>
        {label ?? t('make_room')}
      </Button>
      {isOpen &&
        FEATURES.map(
          ({ RoomDialog }, index) => RoomDialog && <RoomDialog key={index} {...props} onClose={() => setOpen(false)} />,
        )}
    </>
  );
}
