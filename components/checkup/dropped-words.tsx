import { useTranslations } from 'next-intl';
import { findLostParts, joinParts } from '@/server/rules/meaning/loss';

/** Nothing, unless the text that takes the place of these entries lacks a part of them. */
export function DroppedWords({ entries, text }: { entries: readonly string[]; text: string }) {
  const t = useTranslations('doctor.room');
  const parts = entries.flatMap((entry) => findLostParts({ entry, texts: [text] }));
  return [true, false].map((isSure) => {
    const words = joinParts(parts.filter((part) => part.isSure === isSure)).join(' … ');
    return (
      words !== '' && (
        <p key={String(isSure)} className="text-xs wrap-anywhere text-warning">
          {t(isSure ? 'drops' : 'mayDrop', { words })}
        </p>
      )
    );
  });
}
