import { useInfiniteQuery } from '@tanstack/react-query';
import { History, Undo2 } from 'lucide-react';
import { useTranslations } from 'next-intl';
import type { Outputs } from '@/server/api/types';
import { BY_CURSOR, client, trpc, useAction, useAnnounce } from '../lib/api';
import { problemOf } from '../lib/problems';
import { useProfile } from '../lib/profile';
import { useUrlParam } from '../lib/url-state';
import { RevisionItem, RowButton } from '../memory/history/revision';
import { Select } from '../ui/fields';
import { ErrorNotice, Loaded, LoadMore } from '../ui/notice';
import { CardList, EmptyState } from '../ui/page';
import { FileDiffs } from './file-diffs';

type Change = Outputs['skills']['history']['changes'][number];

const LINES_SHOWN = 30;

export function SkillHistory({ of }: { of: 'skills' | 'soul' }) {
  const t = useTranslations('skills.history');
  const tHistory = useTranslations('history');
  const [chosen, choose] = useUrlParam('skill');
  const skill = (of === 'skills' && chosen) || undefined;
  const profile = useProfile();
  const history = useInfiniteQuery(trpc.skills.history.infiniteQueryOptions({ profile, of, skill }, BY_CURSOR));
  const changes = history.data?.pages.flatMap((page) => page.changes) ?? [];
  const names = history.data?.pages[0]?.skills ?? [];
  return (
    <Loaded query={history}>
      {() => (
        <>
          {of === 'skills' && (names.length > 1 || skill) && (
            <Select aria-label={t('filter')} className="self-start" value={chosen} onValue={choose} options={names}>
              <option value="">{t('all')}</option>
            </Select>
          )}
          {changes.length === 0 ? (
            <EmptyState icon={History} title={t('empty')} description={t(`about.${of}`)} />
          ) : (
            <CardList aria-label={tHistory('title')}>
              {changes.map((change) => (
                <ChangeRow key={change.id} change={change} />
              ))}
            </CardList>
          )}
          <LoadMore query={history}>{tHistory('older')}</LoadMore>
        </>
      )}
    </Loaded>
  );
}

function ChangeRow({ change }: { change: Change }) {
  const t = useTranslations();
  const announce = useSkillUndoToast();
  const request = { profile: useProfile(), id: change.id };
  const undo = useAction(trpc.skills.undo, {
    inlineError: true,
    onSuccess: (result) => announce(t('history.undone'), result.change),
  });
  const force = { label: t('skills.history.force'), onClick: () => undo.mutate({ ...request, force: true }) };
  const actions = change.undone ? (
    <span className="text-xs text-muted">{t('history.undone')}</span>
  ) : (
    <RowButton icon={Undo2} busy={undo.isPending} onClick={() => undo.mutate(request)}>
      {t('history.undo')}
    </RowButton>
  );
  return (
    <RevisionItem revision={change} actions={actions}>
      <ErrorNotice error={undo.error} button={problemOf(undo.error)?.code === 'skill_changed' && force} />
      <FileDiffs files={change.files} maxLines={LINES_SHOWN} />
    </RevisionItem>
  );
}

/** Gives a function that tells of a change to a skill or SOUL.md, and offers to undo it. */
export function useSkillUndoToast(): (message: string, change?: number) => void {
  const t = useTranslations('history');
  const profile = useProfile();
  const announce = useAnnounce();
  return (message, id) => {
    if (!id) return announce(message);
    announce(message, () => client.skills.undo.mutate({ profile, id }).then(() => ({ message: t('undone') })));
  };
}
