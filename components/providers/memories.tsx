import { useInfiniteQuery, useMutation, useQuery } from '@tanstack/react-query';
import { Inbox, Plus, SearchX, Trash2 } from 'lucide-react';
import { useTranslations } from 'next-intl';
import { useState } from 'react';
import { toast } from 'sonner';
import { countChars, truncate } from '@/server/rules/text';
import { BY_CURSOR, trpc, useAction } from '../lib/api';
import { useProfile } from '../lib/profile';
import { useUrlParam } from '../lib/url-state';
import { Button, IconButton } from '../ui/button';
import { ConfirmDialog, useDialog } from '../ui/dialog';
import { Textarea } from '../ui/fields';
import { Loaded, LoadMore, Notice } from '../ui/notice';
import { CardList, EmptyState } from '../ui/page';
import { Note } from '../ui/rows';
import { Badge, RelativeTime, UserText } from '../ui/text';
import { askAgain, OUTBOUND, useScope, type Memory, type Status } from './provider-queries';
import { QueryForm } from './query-form';
import { Unavailable } from './unavailable';

const PAGE_SIZE = 100;
const FOLDED_CHARS = 400;

export function Memories({ provider }: { provider: Status }) {
  const t = useTranslations('providers.memories');
  const query = useUrlParam('q')[0].trim();
  const [adding, add] = useDialog((close) => <AddMemoryDialog provider={provider} onClose={close} />);
  if (!provider.configured || !provider.capabilities.list) return <Unavailable provider={provider} />;
  return (
    <div className="flex flex-col gap-3">
      <QueryForm provider={provider} label={t('searchIn', { provider: provider.title })} submit={t('search')}>
        <Button icon={Plus} onClick={add}>
          {t('add')}
        </Button>
      </QueryForm>
      {!provider.capabilities.delete && <Notice>{t('cannotDelete', { provider: provider.title })}</Notice>}
      {query ? <Found provider={provider} query={query} /> : <Listed provider={provider} />}
      {adding}
    </div>
  );
}

function Listed({ provider }: { provider: Status }) {
  const t = useTranslations('providers.memories');
  const input = { ...useScope(provider.name), limit: PAGE_SIZE };
  const list = useInfiniteQuery(
    trpc.providers.memories.list.infiniteQueryOptions(input, { ...OUTBOUND, ...BY_CURSOR }),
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
            <Note>{t('count', { count: pages.at(-1)?.total ?? items.length })}</Note>
            <MemoryRows provider={provider} items={items} />
            {pages.some((page) => page.truncated) && <Notice>{t('truncated')}</Notice>}
            <LoadMore query={list}>{t('more')}</LoadMore>
          </>
        );
      }}
    </Loaded>
  );
}

/** Offers to index the memories that the agent finds only by keyword. */
function ReindexNotice({ provider, count }: { provider: Status['name']; count: number }) {
  const t = useTranslations('providers.memories.reindex');
  const profile = useProfile();
  const { data, isPending, mutate } = useAction(trpc.providers.memories.reindex, { onSettled: askAgain });
  if (count === 0) return data && <Notice tone="success">{t('done')}</Notice>;
  return (
    <Notice
      tone="warning"
      button={{ label: t('start'), busy: isPending, onClick: () => mutate({ profile, provider }) }}
    >
      {t('about', { count })}
    </Notice>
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

interface DialogProps {
  provider: Status;
  onClose: () => void;
}

function AddMemoryDialog({ provider, onClose }: DialogProps) {
  const t = useTranslations('providers');
  const scope = useScope(provider.name);
  const [text, setText] = useState('');
  const names = { provider: provider.title };
  const add = useMutation(
    trpc.providers.memories.add.mutationOptions({
      onSettled: askAgain,
      onSuccess({ outcome }) {
        toast[outcome === 'stored' ? 'success' : 'info'](t(`memories.added.${outcome}`, names));
        onClose();
      },
    }),
  );
  return (
    <ConfirmDialog
      title={t('memories.addTo', names)}
      description={t(`leavesAbout.${provider.leavesMachine}`)}
      label={t('memories.store')}
      action={add}
      disabled={text.trim() === ''}
      onSubmit={() => add.mutate({ ...scope, text })}
      onClose={onClose}
    >
      <Textarea label={t('memories.text')} value={text} onValue={setText} />
    </ConfirmDialog>
  );
}

function DeleteMemoryDialog({ provider, memory, onClose }: DialogProps & { memory: Memory }) {
  const t = useTranslations('providers.memories');
  const scope = useScope(provider.name);
  const names = { provider: provider.title };
  const remove = useMutation(
    trpc.providers.memories.delete.mutationOptions({
      onSettled: askAgain,
      onSuccess() {
        toast.success(t('deleted', names));
        onClose();
      },
    }),
  );
  return (
    <ConfirmDialog
      danger
      title={t('deleteFrom', names)}
      description={t('deleteAbout')}
      label={t('delete')}
      action={remove}
      onConfirm={() => remove.mutate({ ...scope, id: memory.id })}
      onClose={onClose}
    >
      <UserText className="rounded-lg bg-sunken p-3">{truncate(memory.text, 600)}</UserText>
    </ConfirmDialog>
  );
}
