import { useQuery } from '@tanstack/react-query';
import { useTranslations } from 'next-intl';
import { trpc } from '../lib/api';
import { useProfile } from '../lib/profile';
import { Notice } from '../ui/notice';
import { UserText } from '../ui/text';
import { MarkedClause } from './marked-clause';
import type { Finding } from './types';

/** What the check-up would say of a pending write, with the entry that it repeats or disputes. */
export function ProposalFindings({ id }: { id: string }) {
  const t = useTranslations('checkup');
  const { data } = useQuery(trpc.checkup.proposal.queryOptions({ profile: useProfile(), id }));
  const show = (isSure: boolean) =>
    function Shown({ id, kind, entries: [, other] }: Finding) {
      return (
        <Notice
          key={id}
          tone={isSure ? 'warning' : 'neutral'}
          title={isSure ? t(`kinds.${kind}`) : t('guess', { kind: t(`kinds.${kind}`) })}
        >
          {t(kind === 'duplicate' || kind === 'contradiction' ? `proposal.${kind}` : `reasons.${kind}`)}
          {other && (
            <UserText className="mt-1 border-l-2 border-line-strong pl-2">
              <MarkedClause {...other} />
            </UserText>
          )}
        </Notice>
      );
    };
  return data && [...data.findings.map(show(true)), ...data.unsure.map(show(false))];
}
