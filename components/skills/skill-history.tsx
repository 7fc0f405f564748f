import { useInfiniteQuery } from '@tanstack/react-query';
import { History, Undo2 } from 'lucide-react';
import { useTranslations } from 'next-intl';
import type { Outputs } from '@/server/api/types';
import { trpc, useAction } from '../lib/api';
import { problemOf } from '../lib/problems';
import { useProfile } from '../lib/profile';
import { useUrlParam } from '../lib/url-state';
import { RevisionHeading } from '../memory/history/revision-heading';
import { Button } from '../ui/button';
import { Select } from '../ui/fields';
import { ErrorNotice, Loaded, LoadMore } from '../ui/notice';
import { CardList, EmptyState } from '../ui/page';
import { FileDiffs } from './file-diffs';
import { useUndoToast } from './use-undo';

type Change = Outputs['skills']['history']['changes'][number];

const LINES_SHOWN = 30;

export function SkillHistory({ of }: { of: 'skills' | 'soul' }) {
  const t = useTranslations();
  const [chosen, choose] = useUrlParam('skill');
  const skill = (of === 'skills' && chosen) || undefined;
  const history = useInfiniteQuery(
    trpc.skills.history.infiniteQueryOptions(
      { profile: useProfile(), of, skill },
      { getNextPageParam: (page) => page.nextCursor },
    ),
  );
  return (
    <Loaded query={history}>
      {({ pages }) => {
        const [changes, names] = [pages.flatMap((page) => page.changes), pages[0]?.skills ?? []];
        return (
          <>
            {of === 'skills' && (names.length > 1 || skill) && (
              <Select
                aria-label={t('skills.history.filter')}
                className="self-start"
                value={chosen}
                onValue={(value) => choose(value)}
              >
                <option value="">{t('skills.history.all')}</option>
                {names.map((name) => (
                  <option key={name}>{name}</option>
                ))}
              </Select>
            )}
            {changes.length === 0 ? (
              <EmptyState
                icon={History}
                title={t('skills.history.empty')}
                description={t(`skills.history.about.${of}`)}
              />
            ) : (
              <CardList aria-label={t('history.title')}>
                {changes.map((change) => (
                  <ChangeRow key={change.id} change={change} />
                ))}
              </CardList>
            )}
            <LoadMore query={history}>{t('history.older')}</LoadMore>
          </>
        );
      }}
    </Loaded>
  );
}

function ChangeRow({ change }: { change: Change }) {
  const t = useTranslations();
  const announce = useUndoToast();
  const request = { profile: useProfile(), id: change.id };
  const undo = useAction(trpc.skills.undo, {
    inlineError: true,
    onSuccess: (result) => announce(t('history.undone'), result.change),
  });
  const force = problemOf(undo.error)?.code === 'skill_changed' && (
    <Button size="sm" onClick={() => undo.mutate({ ...request, force: true })}>
      {t('skills.history.force')}
    </Button>
  );
  return (
    <li className="flex flex-col gap-1.5 px-3.5 pt-2 pb-3">
      <RevisionHeading revision={change}>
        {change.undone ? (
          <span className="text-xs text-muted">{t('skills.history.undone')}</span>
        ) : (
          <Button once variant="ghost" size="sm" busy={undo.isPending} onClick={() => undo.mutate(request)}>
            <Undo2 />
            {t('history.undo')}
          </Button>
        )}
      </RevisionHeading>
      <ErrorNotice error={undo.error} action={force} />
      <FileDiffs files={change.files} maxLines={LINES_SHOWN} />
    </li>
  );
}
