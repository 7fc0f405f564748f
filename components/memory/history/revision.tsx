import { Bot, FileClock, UserRound } from 'lucide-react';
import { useMessages, useTranslations } from 'next-intl';
import type { ReactNode } from 'react';
import type { Outputs } from '@/server/api/types';
import { STORES } from '@/server/rules/targets';
import { hermesOrigin } from '@/server/rules/write-origin';
import { Button, type ButtonProps } from '../../ui/button';
import { RelativeTime } from '../../ui/text';
import { EntryChanges } from '../text-diff';

export type Revision = Outputs['history']['list']['revisions'][number];

interface RevisionItemProps {
  revision: Pick<Revision, 'actor' | 'cause' | 'proposedBy' | 'approvals' | 'at'>;
  /** At the end of the first line. */
  actions: ReactNode;
  children: ReactNode;
}

/** A row of a history: who changed it, how and when, and then what changed. */
export function RevisionItem({ revision, actions, children }: RevisionItemProps) {
  const { actor, cause, proposedBy, approvals = 1, at } = revision;
  const t = useTranslations('history');
  const causes: Record<string, string | undefined> = useMessages().history.causes;
  const Icon = actor.kind === 'owner' ? UserRound : cause === 'baseline' ? FileClock : Bot;
  function describe(): string {
    if (approvals > 1) return t('approved.many', { count: approvals });
    if (!proposedBy) return causes[cause] ?? cause;
    const known = hermesOrigin(proposedBy);
    return known ? t(`approved.${known}`) : t('approved.agent', { name: proposedBy.replace(/^agent:/, '') });
  }
  return (
    <li className="flex flex-col gap-1.5 px-3.5 pt-2 pb-3">
      <div className="flex min-h-7 flex-wrap items-center gap-x-2">
        <Icon className="text-muted" />
        {cause !== 'baseline' && (
          <span className="font-medium wrap-anywhere">{actor.name ?? t(`actors.${actor.kind}`)}</span>
        )}
        <span className="min-w-0 wrap-anywhere text-muted">{describe()}</span>
        <span className="text-xs text-muted">
          <RelativeTime at={at} />
        </span>
        <span className="ml-auto flex items-center gap-1">{actions}</span>
      </div>
      {children}
    </li>
  );
}

/** The small button of a row in a history. */
export function RowButton(props: ButtonProps) {
  return <Button once variant="ghost" size="sm" {...props} />;
}

/** What the same action does to other files. */
export function OtherStores({ stores }: { stores: Revision['also'] }) {
  const t = useTranslations('history');
  return stores.map(({ profile, target, changes }) => (
    <div key={`${profile}/${target}`} className="flex flex-col gap-1.5">
      <p className="text-xs wrap-anywhere text-muted">
        {t(changes.length > 0 ? 'alsoIn' : 'sameIn', {
          place: `${profile || t('goneProfile')} · ${STORES[target].fileName}`,
        })}
      </p>
      <EntryChanges changes={changes} />
    </div>
  ));
}
