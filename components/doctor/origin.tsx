import { useQuery } from '@tanstack/react-query';
import { useTranslations } from 'next-intl';
import { transcriptUrl } from '@/server/rules/sessions/links';
import { trpc } from '../lib/api';
import type { EntrySlotProps } from '../shell/feature';
import { Link } from '../ui/button';
import { RelativeTime } from '../ui/text';

/** Who wrote an entry and when. All the cards of a store share one request. */
export function EntryOrigin({ profile, target, entry }: EntrySlotProps) {
  const t = useTranslations('doctor.origin');
  const { data } = useQuery(trpc.doctor.origins.queryOptions({ profile, target }));
  const origin = data?.origins.find(({ text }) => text === entry);
  if (!origin) return null;
  const { author, name, at, isUpperBound, cause, message } = origin;
  const isApproved = cause === 'approval' && author === 'owner';
  const who = author === 'agent' && name ? t('named', { name }) : t(isApproved ? 'approved' : author);
  return (
    <span className="flex min-w-0 flex-wrap items-center gap-x-1.5 wrap-anywhere">
      {message ? (
        <Link
          href={transcriptUrl({ profile, sessionId: message.sessionId, messageId: message.messageId })}
          title={[message.title, message.model].filter(Boolean).join(' · ')}
          className="inline-flex min-h-6 items-center text-accent underline-offset-2 hover:underline"
        >
          {who}
        </Link>
      ) : (
        author !== 'unknown' && <span>{who}</span>
      )}
      {at && isUpperBound && <span title={t('unknown')}>{t('firstSeen')}</span>}
      {at && <RelativeTime at={at} />}
    </span>
  );
}
