import { useQuery } from '@tanstack/react-query';
import { MessageCircleWarning, Stethoscope } from 'lucide-react';
import { useTranslations } from 'next-intl';
import { isLost } from '@/server/rules/doctor/verdicts';
import { trpc } from '../lib/api';
import { useHref, useProfiles } from '../lib/profile';
import { AttentionRow } from '../shell/attention-row';
import type { PageFeature } from '../shell/feature';
import { EntryOrigin } from './origin';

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
