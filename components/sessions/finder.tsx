import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { MessagesSquare, SearchX } from 'lucide-react';
import { useTranslations } from 'next-intl';
import { useEffect, useState, type ReactNode } from 'react';
import { trpc } from '../lib/api';
import { useHref } from '../lib/profile';
import { setUrlParams, useUrlParam } from '../lib/url-state';
import { Button, ButtonLink } from '../ui/button';
import { Loaded, Notice } from '../ui/notice';
import { EmptyState } from '../ui/page';
import { Mono } from '../ui/rows';
import { conversationLinks, ConversationList, ConversationRow } from './conversation-row';
import { IndexProgress, MissingFileNote, ProblemNotices, PruningNotice } from './notices';
import { SearchBar, type EntryKey } from './search-bar';
import type { OpenChats } from './types';
import { clearFilters, NO_SELECTION, useFilters, type Filters } from './use-filters';

const PAGE_SIZE = 25;
const MOST_ROWS = 1000;

interface ListProps {
  filters: Filters;
  pressed?: EntryKey;
  press: (key?: EntryKey) => void;
}

/** The search box, and under it the results, or recent conversations while it is empty. */
export function Finder({ pruning }: { pruning?: OpenChats['pruning'] }) {
  const filters = useFilters();
  const [pressed, press] = useState<EntryKey>();
  const list: ListProps = { filters, pressed, press };
  return (
    <>
      <SearchBar filters={filters} onEntry={press} />
      <IndexProgress profile={filters.shared.profile} />
      {filters.isSearch ? <Results {...list} /> : <Recent {...list} pruning={pruning} />}
    </>
  );
}

function Results(props: ListProps) {
  const { filters } = props;
  const t = useTranslations('sessions.list');
  const { q, shared, role, sort, asTyped } = filters;
  const input = { ...shared, q, role: role && [role], sort, asTyped, complete: true, hits: 2 };
  const [limit, more] = useLimit();
  const search = useQuery(
    trpc.sessions.search.queryOptions(
      { ...input, limit },
      { placeholderData: keepPreviousData, trpc: { abortOnUnmount: true } },
    ),
  );
  useEntryOnceAnswered(props, search.isSuccess && !search.isPlaceholderData);
  return (
    <Loaded query={search}>
      {({ results, hasMore, indexing, missingPhrases, corrections, problems, query }) => (
        <>
          <ProblemNotices problems={problems} />
          {corrections.length > 0 && (
            <Notice
              button={{ label: t('asTyped'), onClick: () => setUrlParams({ asTyped: 1, ...NO_SELECTION }, 'push') }}
            >
              {t('corrected', { query, words: corrections.map(({ from }) => from).join(t('betweenPhrases')) })}
            </Notice>
          )}
          {missingPhrases.length > 0 && (
            <Notice>
              {t(results.length > 0 ? 'phraseLeftOut' : 'phraseMissing', {
                phrase: missingPhrases.join(t('betweenPhrases')),
              })}
            </Notice>
          )}
          <p role="status" className="sr-only">
            {t('found', { count: results.length })}
          </p>
          {results.length === 0 ? (
            <EmptyState
              icon={SearchX}
              title={t(indexing ? 'nothingYet' : 'nothing')}
              description={t.rich('syntax', {
                code: (text) => <Mono className="whitespace-nowrap text-fg">{text}</Mono>,
              })}
              actions={<ClearFilters filters={filters} />}
            />
          ) : (
            <ConversationList label={t('results')}>
              {results.map((result) => (
                <ConversationRow
                  key={`${result.profile}/${result.store}/${result.sessionId}`}
                  conversation={result}
                  hits={result.hits}
                  count={t('hits', { count: result.hitCount })}
                  find={query === q ? undefined : query}
                />
              ))}
            </ConversationList>
          )}
          <MissingFileNote problems={problems} />
          {hasMore && more(search.isPlaceholderData)}
        </>
      )}
    </Loaded>
  );
}

function Recent(props: ListProps & { pruning?: OpenChats['pruning'] }) {
  const { filters, pruning } = props;
  const t = useTranslations('sessions.list');
  const href = useHref();
  const { shared, archived, sort, activeCount } = filters;
  const input = { ...shared, archived, sort: sort === 'oldest' ? sort : undefined };
  const [limit, more] = useLimit();
  const list = useQuery(trpc.sessions.list.queryOptions({ ...input, limit }, { placeholderData: keepPreviousData }));
  useEntryOnceAnswered(props, list.isSuccess && !list.isPlaceholderData);
  return (
    <Loaded query={list}>
      {({ sessions, total, problems }) => (
        <>
          <ProblemNotices problems={problems} />
          {pruning && <PruningNotice pruning={pruning} />}
          {sessions.length === 0 ? (
            <EmptyState
              icon={MessagesSquare}
              title={t(activeCount > 0 ? 'noneFiltered' : 'none')}
              description={activeCount === 0 && t('noneAdvice')}
              actions={
                activeCount > 0 ? (
                  <ClearFilters filters={filters} />
                ) : (
                  <ButtonLink href={href('/connect')}>{t('connect')}</ButtonLink>
                )
              }
            />
          ) : (
            <ConversationList label={t('recent')}>
              {sessions.map((session) => (
                <ConversationRow
                  key={`${session.profile}/${session.store}/${session.sessionId}`}
                  conversation={session}
                  preview={session.preview}
                  count={t('messages', { count: session.messageCount })}
                />
              ))}
            </ConversationList>
          )}
          <MissingFileNote problems={problems} />
          {total > sessions.length && more(list.isPlaceholderData)}
        </>
      )}
    </Loaded>
  );
}

function ClearFilters({ filters }: { filters: Filters }) {
  const t = useTranslations('sessions.filters');
  if (filters.activeCount === 0) return null;
  return <Button onClick={clearFilters}>{t('clear')}</Button>;
}

/** How many rows to ask for, and the button that asks for more. It is in the URL, so that going back keeps it. */
function useLimit(): [number, (busy: boolean) => ReactNode] {
  const t = useTranslations('sessions.list');
  const [rows, setRows] = useUrlParam('rows');
  const limit = Math.min(Math.max(Number.parseInt(rows) || 0, PAGE_SIZE), MOST_ROWS);
  const renderMore = (busy: boolean) =>
    limit >= MOST_ROWS && !busy ? (
      <p className="text-center text-muted">{t('narrowDown')}</p>
    ) : (
      <Button className="self-center" busy={busy} onClick={() => setRows(String(Math.min(limit * 2, MOST_ROWS)))}>
        {t('more')}
      </Button>
    );
  return [limit, renderMore];
}

/** Until the answer for the box's text has come, the list still shows the previous one. So the key waits for it. */
function useEntryOnceAnswered({ filters: { q }, pressed, press }: ListProps, isAnswered: boolean): void {
  useEffect(() => {
    if (pressed?.text !== q || !isAnswered) return;
    press(undefined);
    const [first] = conversationLinks();
    first?.focus();
    if (pressed.opens) first?.click();
  }, [pressed, press, q, isAnswered]);
}
