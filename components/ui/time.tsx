import { useFormatter, useNow, useTranslations } from 'next-intl';

const MINUTE_MS = 60_000;

/** "3 hours ago", with the exact time as its tooltip. Takes an ISO string or milliseconds. */
export function RelativeTime({ at }: { at: string | number }) {
  const t = useTranslations('common');
  const format = useFormatter();
  const now = useNow({ updateInterval: MINUTE_MS });
  const date = new Date(at);
  if (Number.isNaN(date.getTime())) return <span>{t('unknown')}</span>;
  return (
    <time
      dateTime={date.toISOString()}
      title={format.dateTime(date, { dateStyle: 'medium', timeStyle: 'medium' })}
      className="whitespace-nowrap"
    >
      {Math.abs(now.getTime() - date.getTime()) <= MINUTE_MS
        ? t('justNow')
        : spaceDigits(format.relativeTime(date, now))}
    </time>
  );
}

/** Our Chinese has a space between a digit and a character, and Intl's has none. */
function spaceDigits(text: string): string {
  return text.replace(/(\d)(\p{Script=Han})/u, '$1 $2');
}
