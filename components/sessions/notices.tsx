import { useQuery } from '@tanstack/react-query';
import { useTranslations } from 'next-intl';
import { trpc } from '../lib/api';
import { useErrorText } from '../lib/problems';
import { useProfile } from '../lib/profile';
import { ErrorNotice, Notice } from '../ui/notice';
import { Mono } from '../ui/rows';
import { useSetArchive } from './session-settings';
import type { OpenChats, SearchResults } from './types';

type Problems = Pick<SearchResults, 'problems'>;

const isMissing = ({ code }: { code: string }) => code === 'state_db_missing';

export function ProblemNotices({ problems }: Problems) {
  const t = useTranslations('sessions');
  return problems
    .filter((problem) => !isMissing(problem))
    .map((problem, place) => (
      <ErrorNotice key={place} title={t('problem', { profile: problem.profile })} error={problem} />
    ));
}

/** A profile with no conversations yet is no fault, but the path tells whoever has opened the wrong home. */
export function MissingFileNote({ problems }: Problems) {
  const errorText = useErrorText();
  const missing = problems.find(isMissing);
  return missing && <p className="text-center text-xs wrap-anywhere text-muted">{errorText(missing)}</p>;
}

export function IndexProgress({ profile }: { profile?: string }) {
  const t = useTranslations('sessions.index');
  const { data } = useQuery(trpc.sessions.indexStatus.queryOptions({ profile }));
  // Catching up with one new message is over before it could be read.
  if (!data?.indexing || (data.sessions > 0 && data.indexed === data.sessions)) return null;
  const { indexed, sessions } = data;
  return (
    <Notice tone="accent">
      {sessions === 0 ? t('starting') : t('progress', { indexed, sessions })}
      <div aria-hidden className="mt-1.5 mb-1 h-1 overflow-hidden rounded-full bg-line-strong">
        <div
          className="h-full bg-accent transition-[width]"
          style={{ width: `${(100 * indexed) / (sessions || 1)}%` }}
        />
      </div>
    </Notice>
  );
}

export function PruningNotice({ pruning: { state, retentionDays, archive } }: Pick<OpenChats, 'pruning'>) {
  const t = useTranslations('sessions.pruning');
  const profile = useProfile();
  const { mutate, isPending } = useSetArchive();
  if (state === 'off' || archive) return null;
  return (
    <Notice
      tone={state === 'on' ? 'warning' : 'neutral'}
      title={t(state, { days: retentionDays })}
      button={{ label: t('archive'), busy: isPending, onClick: () => mutate({ profile, enabled: true }) }}
    >
      {t.rich('advice', { code: (text) => <Mono>{text}</Mono> })}
    </Notice>
  );
}
