import { useQuery } from '@tanstack/react-query';
import { HeartPulse } from 'lucide-react';
import { useTranslations } from 'next-intl';
import { trpc } from '../lib/api';
import { useHref, useProfile, useProfiles } from '../lib/profile';
import { AttentionRow } from '../shell/attention-row';
import type { PageFeature } from '../shell/feature';
import { Notice } from '../ui/notice';
import { UserText } from '../ui/text';
import { MarkedClause } from './marked-clause';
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

/** What the check-up would say of a pending write, with the entry that it repeats or disputes. */
function ProposalFindings({ id }: { id: string }) {
  const t = useTranslations('checkup');
  const { data } = useQuery(trpc.checkup.proposal.queryOptions({ profile: useProfile(), id }));
  if (!data) return null;
  return [...data.findings, ...data.unsure].map(({ id, kind, entries: [, other] }, index) => {
    const isSure = index < data.findings.length;
    const name = t(`kinds.${kind}`);
    return (
      <Notice key={id} tone={isSure ? 'warning' : 'neutral'} title={isSure ? name : t('guess', { kind: name })}>
        {t(kind === 'duplicate' || kind === 'contradiction' ? `proposal.${kind}` : `reasons.${kind}`)}
        {other && (
          <UserText className="mt-1 border-l-2 border-line-strong pl-2">
            <MarkedClause {...other} />
          </UserText>
        )}
      </Notice>
    );
  });
}
