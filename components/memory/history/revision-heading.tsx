import { Bot, FileClock, UserRound } from 'lucide-react';
import { useMessages, useTranslations } from 'next-intl';
import type { ReactNode } from 'react';
import type { Outputs } from '@/server/api/types';
import { hermesOrigin } from '@/server/rules/write-origin';
import { RelativeTime } from '../../ui/text';

export type Revision = Outputs['history']['list']['revisions'][number];

/** Who changed it, how and when. `children` go at the end of the line. */
export function RevisionHeading({
  revision: { actor, cause, proposedBy, approvals = 1, at },
  children,
}: {
  revision: Pick<Revision, 'actor' | 'cause' | 'proposedBy' | 'approvals' | 'at'>;
  children?: ReactNode;
}) {
  const t = useTranslations('history');
  const causes: Record<string, string | undefined> = useMessages().history.causes;
  const Icon = actor.kind === 'owner' ? UserRound : cause === 'baseline' ? FileClock : Bot;
  const approval = (origin: string) => {
    const known = hermesOrigin(origin);
    return known ? t(`approved.${known}`) : t('approved.agent', { name: origin.replace(/^agent:/, '') });
  };
  return (
    <div className="flex min-h-7 flex-wrap items-center gap-x-2">
      <Icon className="text-muted" />
      {cause !== 'baseline' && (
        <span className="font-medium wrap-anywhere">{actor.name ?? t(`actors.${actor.kind}`)}</span>
      )}
      <span className="min-w-0 wrap-anywhere text-muted">
        {approvals > 1
          ? t('approved.many', { count: approvals })
          : proposedBy
            ? approval(proposedBy)
            : (causes[cause] ?? cause)}
      </span>
      <span className="text-xs text-muted">
        <RelativeTime at={at} />
      </span>
      <span className="ml-auto flex items-center gap-1">{children}</span>
    </div>
  );
}
