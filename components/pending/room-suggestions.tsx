import { useTranslations } from 'next-intl';
import type { Target } from '@/server/rules/targets';
import { useProfile } from '../lib/profile';
import { RoomButton } from '../memory/room-button';

/** The dialog is not given the write: saved there, it would bypass its record, which could then be applied again. */
export function RoomSuggestions({ target }: { target: Target }) {
  const t = useTranslations('pending');
  return <RoomButton profile={useProfile()} target={target} label={t('suggestRoom')} />;
}
