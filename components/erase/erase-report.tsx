import { useMessages, useTranslations } from 'next-intl';
import type { Outputs } from '@/server/api/types';
import { STORES } from '@/server/rules/targets';
import { ErrorNotice } from '../ui/notice';
import { CardList } from '../ui/page';
import { Note } from '../ui/rows';
import { Badge } from '../ui/text';

type Report = Outputs['history']['erase'];

const LISTED_HOLDERS = 50;
const PLACE = 'font-mono text-xs wrap-anywhere text-muted';

export function Changes({ report: { changes, left } }: { report: Report }) {
  const t = useTranslations('history.erase');
  return (
    <>
      {changes.length > 0 && (
        <CardList aria-label={t('changes')}>
          {changes.map(({ place, count, examples }) => (
            <li key={place} className="flex flex-col gap-1 px-3 py-2">
              <p className="flex items-center justify-between gap-2 font-medium">
                {t(`places.${place}`)} <Badge>{count}</Badge>
              </p>
              {examples.map(({ location, text }, index) => (
                <p key={index} className="text-[13px] wrap-anywhere">
                  {location && <code className={`${PLACE} block`}>{location}</code>}
                  {text}
                </p>
              ))}
            </li>
          ))}
        </CardList>
      )}
      {left.length > 0 && (
        <details>
          <summary className="cursor-pointer text-muted">{t('left', { count: left.length })}</summary>
          <ul className={`${PLACE} mt-1`}>
            {left.map((location, index) => (
              <li key={index}>{location}</li>
            ))}
          </ul>
        </details>
      )}
    </>
  );
}

export function LiveEntries({ entries }: Pick<Report, 'entries'>) {
  const t = useTranslations('history.erase');
  return (
    <CardList aria-label={t('entries')}>
      {entries.map(({ profile, target, after, done, problem }, index) => (
        <li key={index} className="flex flex-col gap-1 px-3 py-2">
          <Note>
            {profile} · {STORES[target].fileName}
            {!problem && ` · ${t(after === undefined ? 'entryGoes' : 'entryReads', { done: String(done) })}`}
          </Note>
          {problem ? (
            <ErrorNotice error={problem} />
          ) : (
            <p className="wrap-anywhere whitespace-pre-wrap empty:hidden">{after}</p>
          )}
        </li>
      ))}
    </CardList>
  );
}

export function Holders({ holders }: Pick<Report, 'holders'>) {
  const t = useTranslations('history.erase');
  const kinds: Record<string, string | undefined> = useMessages().history.erase.kinds;
  if (holders.length === 0) return <p className="text-muted">{t('noHolders')}</p>;
  return (
    <div className="flex flex-col gap-2">
      <p>{t('holders')}</p>
      <CardList>
        {holders.slice(0, LISTED_HOLDERS).map(({ kind, profile, location }, index) => (
          <li key={index} className="flex flex-wrap items-center gap-x-2 gap-y-1 px-3 py-2">
            <Badge tone="warning">{kinds[kind] ?? kind}</Badge>
            {profile}
            <code className={`${PLACE} w-full`}>{location}</code>
          </li>
        ))}
      </CardList>
      {holders.length > LISTED_HOLDERS && (
        <p className="text-muted">{t('more', { count: holders.length - LISTED_HOLDERS })}</p>
      )}
    </div>
  );
}
