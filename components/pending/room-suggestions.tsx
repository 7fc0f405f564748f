import { useTranslations } from 'next-intl';
import { useState } from 'react';
import type { Target } from '@/server/rules/targets';
import { MakeRoomDialog } from '../checkup/room/make-room';
import { useProfile } from '../lib/profile';
import { Button } from '../ui/button';

/** The dialog is not given the write: saved there, it would bypass its record, which could then be applied again. */
export function RoomSuggestions({ target }: { target: Target }) {
  const t = useTranslations('pending');
  const profile = useProfile();
  const [isOpen, setOpen] = useState(false);
  return (
    <>
      <Button size="sm" onClick={() => setOpen(true)}>
        {t('suggestRoom')}
      </Button>
      {isOpen && <MakeRoomDialog profile={profile} target={target} onClose={() => setOpen(false)} />}
    </>
  );
}
