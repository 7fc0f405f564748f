import { useInfiniteQuery, useQuery } from '@tanstack/react-query';
import { Inbox, Plus, SearchX, Trash2 } from 'lucide-react';
import { useTranslations } from 'next-intl';
import { useState } from 'react';
import { countChars, truncate } from '@/server/rules/text';
import { trpc } from '../lib/api';
import { useUrlParam } from '../lib/url-state';
import { Button, IconButton } from '../ui/button';
import { Loaded, LoadMore, Notice } from '../ui/notice';
import { CardList, EmptyState } from '../ui/page';
import { Badge, RelativeTime, UserText } from '../ui/text';
import { AddMemoryDialog, DeleteMemoryDialog } from './memory-dialogs';
import { OUTBOUND, useScope, type Memory, type Status } from './provider-queries';
import { QueryForm } from './query-form';
import { ReindexNotice } from './reindex-notice';
import { Unavailable } from './unavailable';

const PAGE_SIZE = 100;
const FOLDED_CHARS = 400;

export function Memories({ provider }: { provider: Status }) {
  const t = useTranslations('providers.memories');
  const query = useUrlParam('q')[0].trim();
  const [isAdding, setAdding] = useState(false);
  if (!provider.configured || !provider.capabilities.list) return <Unavailable provider={provider} />;
  return (
    <div className="flex flex-col gap-3">
      <QueryForm provider={provider} label={t('searchIn', { provider: provider.title })} submit={t('search')}>
        <Button onClick={() => setAdding(true)}>
          <Plus />
          {t('add')}
        </Button>
      </QueryForm>
      {!provider.capabilities.delete && <Notice>{t('cannotDelete', { provider: provider.title })}</Notice>}
      {query ? <Found provider={provider} query={query} /> : <Listed provider={provider} />}
      {isAdding && <AddMemoryDialog provider={provider} onClose={() => setAdding(false)} />}
    </div>
  );
}

function Listed({ provider }: { provider: Status }) {
  const t = useTranslations('providers.memories');
  const input = { ...useScope(provider.name), limit: PAGE_SIZE };
  const list = useInfiniteQuery(
    trpc.providers.memories.list.infiniteQueryOptions(input, {
      ...OUTBOUND,
      getNextPageParam: (page) => page.nextCursor,
    }),
  );
  return (
    <Loaded query={list}>
      {({ pages }) => {
        // A memory that is added between two pages pushes one onto both.
        const items = [...new Map(pages.flatMap((page) => page.items).map((item) => [item.id, item])).values()];
        if (items.length === 0) return <EmptyState icon={Inbox} title={t('empty')} description={t('emptyNext')} />;
        return (
          <>
            <ReindexNotice provider={provider.name} count={pages[0]?.unindexed ?? 0} />
            <p className="text-[13px] text-muted">{t('count', { count: pages.at(-1)?.total ?? items.length })}</p>
            <MemoryRows provider={provider} items={items} />
            {pages.some((page) => page.truncated) && <Notice>{t('truncated')}</Notice>}
            <LoadMore query={list}>{t('more')}</LoadMore>
          </>
        );
      }}
    </Loaded>
  );
}

function Found({ provider, query }: { provider: Status; query: string }) {
  const t = useTranslations('providers.memories');
  const found = useQuery(trpc.providers.memories.search.queryOptions({ ...useScope(provider.name), query }, OUTBOUND));
  return (
    <Loaded query={found}>
      {({ items }) =>
        items.length === 0 ? (
          <EmptyState icon={SearchX} title={t('noMatch')} description={t('noMatchNext')} />
        ) : (
          <MemoryRows provider={provider} items={items} />
        )
      }
    </Loaded>
  );
}

function MemoryRows({ provider, items }: { provider: Status; items: Memory[] }) {
  const t = useTranslations('providers.memories');
  const [doomed, setDoomed] = useState<Memory>();
  return (
    <>
      <CardList aria-label={t('list')}>
        {items.map((memory) => (
          <MemoryRow key={memory.id} memory={memory} onDelete={() => setDoomed(memory)} />
        ))}
      </CardList>
      {doomed && <DeleteMemoryDialog provider={provider} memory={doomed} onClose={() => setDoomed(undefined)} />}
    </>
  );
}

function MemoryRow({ memory, onDelete }: { memory: Memory; onDelete: () => void }) {
  const t = useTranslations('providers.memories');
  const [isUnfolded, setUnfolded] = useState(false);
  const { id, text, kind, score, createdAt, deletable } = memory;
  return (
    <li className="flex items-start gap-2 py-2.5 pr-2 pl-3.5">
      <div className="flex min-w-0 flex-1 flex-col gap-1">
        <UserText>{isUnfolded ? text : truncate(text, FOLDED_CHARS)}</UserText>
        <div className="flex flex-wrap items-center gap-x-2.5 gap-y-1 text-xs text-muted">
          {kind && <Badge>{truncate(kind, 24)}</Badge>}
          {score !== undefined && <span>{t('score', { score: score.toFixed(2) })}</span>}
          {createdAt && <RelativeTime at={createdAt} />}
          <span className="max-w-full truncate font-mono" title={id}>
            #{id}
          </span>
          {countChars(text) > FOLDED_CHARS && (
            <button
              type="button"
              className="text-accent"
              aria-expanded={isUnfolded}
              onClick={() => setUnfolded(!isUnfolded)}
            >
              {t(isUnfolded ? 'fold' : 'unfold')}
            </button>
          )}
        </div>
      </div>
      {deletable && <IconButton icon={Trash2} label={t('delete')} onClick={onDelete} />}
    </li>
  );
}
