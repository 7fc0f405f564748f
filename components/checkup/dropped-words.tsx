import { useTranslations } from 'next-intl';
import { droppedWords } from '@/server/rules/checkup/merge-text';

/** Nothing, unless the text that takes the place of these entries lacks some of their words. */
export function DroppedWords({ entries, text }: { entries: readonly string[]; text: string }) {
  const t = useTranslations('doctor.room');
  const words = droppedWords(entries, text).join(', ');
  return words !== '' && <p className="text-xs wrap-anywhere text-warning">{t('drops', { words })}</p>;
}
