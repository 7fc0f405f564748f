import { useQuery } from '@tanstack/react-query';
import { useTranslations } from 'next-intl';
import { useId, useState, type ReactNode } from 'react';
import { MAX_PROVIDER_QUERY_CHARS } from '@/server/rules/providers/names';
import { trpc } from '../lib/api';
import { useProfile } from '../lib/profile';
import { setUrlParams, useUrlParam } from '../lib/url-state';
import { Button } from '../ui/button';
import { Form, Input } from '../ui/fields';
import { askAgain, OUTBOUND, type Status } from './provider-queries';

interface QueryFormProps {
  provider: Status;
  label: string;
  submit: string;
  children?: ReactNode;
}

/** Sends on Enter and not on each key, since every query may be a paid request. The query lives in `?q=`. */
export function QueryForm({ provider, label, submit, children }: QueryFormProps) {
  const t = useTranslations('providers.memories');
  const [query] = useUrlParam('q');
  const [user] = useUrlParam('user');
  const [typed, setTyped] = useState<{ query?: string; user?: string }>({});
  const listId = useId();
  const input = { profile: useProfile(), provider: provider.name };
  const users = useQuery(
    trpc.providers.memories.users.queryOptions(input, { ...OUTBOUND, enabled: provider.listsUsers }),
  );
  const next = { q: (typed.query ?? query).trim(), user: (typed.user ?? user).trim() };

  function send() {
    if (next.q === query && next.user === user) askAgain();
    else setUrlParams(next, 'push');
  }

  // The Back button changes the URL, and the boxes must follow it.
  const [shown, setShown] = useState({ query, user });
  if (shown.query !== query || shown.user !== user) {
    setShown({ query, user });
    setTyped({});
  }

  return (
    <Form role="search" className="flex-row flex-wrap gap-2" onSubmit={send}>
      <Input
        type="search"
        className="w-auto flex-1 basis-48"
        aria-label={label}
        placeholder={label}
        maxLength={MAX_PROVIDER_QUERY_CHARS}
        value={typed.query ?? query}
        onValue={(value) => setTyped({ ...typed, query: value })}
      />
      {provider.choosesUser && (
        <>
          <Input
            className="w-40"
            list={listId}
            aria-label={t('user')}
            placeholder={t('userHint', { user: provider.settings.find(({ name }) => name === 'user')?.value ?? '…' })}
            value={typed.user ?? user}
            onValue={(value) => setTyped({ ...typed, user: value })}
          />
          <datalist id={listId}>
            {users.data?.users.map((id) => (
              <option key={id} value={id} />
            ))}
          </datalist>
        </>
      )}
      <Button type="submit">{submit}</Button>
      {children}
    </Form>
  );
}
