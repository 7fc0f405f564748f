import { useQuery } from '@tanstack/react-query';
import { MessageCircleWarning, Stethoscope } from 'lucide-react';
import { useTranslations } from 'next-intl';
import { isLost } from '@/server/rules/doctor/verdicts';
import { transcriptUrl } from '@/server/rules/sessions/links';
import { trpc } from '../lib/api';
import { useHref, useProfiles } from '../lib/profile';
import { AttentionRow } from '../shell/attention-row';
import type { EntrySlotProps, PageFeature } from '../shell/feature';
import { Link } from '../ui/button';
import { RelativeTime } from '../ui/text';

export const doctorFeature: PageFeature = {
  nav: { href: '/doctor', icon: Stethoscope, label: 'doctor' },
  Attention: LostCounts,
  EntryMeta: EntryOrigin,
};

function LostCounts() {
  return useProfiles().all.map(({ name }) => <LostCount key={name} profile={name} />);
}

function LostCount({ profile }: { profile: string }) {
  const t = useTranslations();
  const href = useHref()('/doctor', { profile });
  const items = useQuery(trpc.doctor.lost.queryOptions({ profile, dismissed: false })).data?.items ?? [];
  if (items.length === 0) return null;
  const count = items.filter(isLost).length;
  const title = count > 0 ? t('doctor.lost.count', { count }) : t('doctor.lost.stopped', { count: items.length });
  return (
    <AttentionRow icon={MessageCircleWarning} href={href} title={title} detail={t('overview.inProfile', { profile })} />
  );
}

/** Who wrote an entry and when. All the cards of a store share one request. */
function EntryOrigin({ profile, target, entry }: EntrySlotProps) {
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
          href={transcriptUrl({ ...message, profile })}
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
