import { useQuery } from '@tanstack/react-query';
import { HeartPulse } from 'lucide-react';
import { useTranslations } from 'next-intl';
import { trpc } from '../lib/api';
import { useHref, useProfiles } from '../lib/profile';
import { AttentionRow } from '../shell/attention-row';
import type { PageFeature } from '../shell/feature';
import { ProposalFindings } from './proposal-findings';
import { MakeRoomDialog } from './room/make-room';

export const checkupFeature: PageFeature = {
  nav: { href: '/checkup', icon: HeartPulse, label: 'checkup' },
  Attention: FindingCounts,
  ProposalNotice: ProposalFindings,
  RoomDialog: MakeRoomDialog,
};

function FindingCounts() {
  return useProfiles().all.map(({ name }) => <FindingCount key={name} profile={name} />);
}

function FindingCount({ profile }: { profile: string }) {
  const t = useTranslations();
  const href = useHref()('/checkup', { profile });
  const count = useQuery(trpc.checkup.run.queryOptions({ profile })).data?.findings.length ?? 0;
  if (count === 0) return null;
  return (
    <AttentionRow
      icon={HeartPulse}
      href={href}
      title={t('checkup.count', { count })}
      detail={t('overview.inProfile', { profile })}
    />
  );
}
