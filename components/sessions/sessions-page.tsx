'use client';

import { useQuery } from '@tanstack/react-query';
import { useTranslations } from 'next-intl';
import { trpc } from '../lib/api';
import { cn } from '../lib/cn';
import { useProfile } from '../lib/profile';
import { useUrlChoice } from '../lib/url-state';
import { Choices } from '../ui/fields';
import { Loaded } from '../ui/notice';
import { Page } from '../ui/page';
import { Badge } from '../ui/text';
import { Finder } from './finder';
import { OpenChatList } from './open-chats';
import { ImportSessionsButton } from './recorded/import-sessions-button';
import { TranscriptPane } from './transcript-pane';
import { useSelection } from './use-filters';

const VIEWS = ['conversations', 'open'] as const;

export function SessionsPage() {
  const t = useTranslations('sessions');
  const profile = useProfile();
  const [view, setView] = useUrlChoice('view', VIEWS);
  const selection = useSelection();
  const openChats = useQuery(trpc.sessions.openChats.queryOptions({ profile }));
  const staleCount = openChats.data?.chats.filter((chat) => chat.adviseNew).length ?? 0;
  const isSplit = view === 'conversations' && selection !== undefined;

  const options = VIEWS.map((value) => ({
    value,
    label: (
      <>
        {t(`views.${value}`)}
        {value === 'open' && staleCount > 0 && <Badge tone="warning">{staleCount}</Badge>}
      </>
    ),
  }));
  return (
    <Page
      wide
      title={t('title')}
      actions={
        <div className={cn('flex gap-2', isSplit && 'max-md:hidden')}>
          <Choices label={t('view')} value={view} onValue={setView} options={options} />
          <ImportSessionsButton profile={profile} />
        </div>
      }
    >
      {view === 'open' ? (
        <Loaded query={openChats}>{(data) => <OpenChatList {...data} />}</Loaded>
      ) : (
        <div
          className={cn(
            'grid grid-cols-1 items-start gap-5',
            isSplit && 'lg:grid-cols-[minmax(17rem,2fr)_minmax(0,3fr)]',
          )}
        >
          <div className={cn('flex min-w-0 flex-col gap-3', isSplit && 'max-lg:hidden')}>
            <Finder pruning={openChats.data?.pruning} />
          </div>
          {selection && <TranscriptPane key={`${selection.profile}/${selection.sessionId}`} selection={selection} />}
        </div>
      )}
    </Page>
  );
}
