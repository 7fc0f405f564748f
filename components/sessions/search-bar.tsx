import { useQuery } from '@tanstack/react-query';
import { ListFilter } from 'lucide-react';
import { useTranslations } from 'next-intl';
import { useRef, useState, type KeyboardEvent } from 'react';
import { SEARCH_ROLES } from '@/server/rules/sessions/passages';
import { MAX_QUERY_CHARS } from '@/server/rules/sessions/search/query';
import { trpc } from '../lib/api';
import { isComposing, useHotkeys } from '../lib/keyboard';
import { useProfiles } from '../lib/profile';
import { Button } from '../ui/button';
import { Checkbox, Field, Input, SearchInput, Select } from '../ui/fields';
import { Badge } from '../ui/text';
import { NO_SELECTION } from './selection';
import { clearFilters, setFilters, SORTS, type Filters } from './use-filters';
import type { ListEntry } from './use-list-entry';

export function SearchBar({ filters, entry }: { filters: Filters; entry: ListEntry }) {
  const t = useTranslations('sessions.filters');
  const { current, all } = useProfiles();
  const { typed, isSearch, isEveryProfile, activeCount } = filters;
  const [isOpen, setOpen] = useState(activeCount > 0);
  const box = useRef<HTMLInputElement>(null);
  useHotkeys({ '/': () => box.current?.select() });
  const sorts = SORTS.filter((sort) => isSearch || sort !== 'relevance');

  function enterList(event: KeyboardEvent<HTMLInputElement>) {
    if (isComposing(event) || !['ArrowDown', 'Enter'].includes(event.key)) return;
    event.preventDefault();
    entry.press({ text: event.currentTarget.value, opens: event.key === 'Enter' });
  }

  return (
    <div role="search" className="flex flex-col gap-2">
      <div className="flex flex-wrap gap-2">
        <SearchInput
          ref={box}
          className="flex-[100] basis-80"
          label={t('search')}
          maxLength={MAX_QUERY_CHARS}
          value={typed}
          onValue={(q) => {
            entry.press(undefined);
            setFilters({ q, asTyped: undefined, ...NO_SELECTION });
          }}
          onKeyDown={enterList}
        />
        {all.length > 1 && (
          <Select
            aria-label={t('profiles')}
            className="flex-auto max-sm:w-0"
            value={isEveryProfile ? 'all' : 'profile'}
            onValue={(value) => setFilters({ scope: value })}
          >
            <option value="all">{t('everyProfile')}</option>
            <option value="profile">{t('onlyProfile', { name: current.name })}</option>
          </Select>
        )}
        <Select
          aria-label={t('order')}
          className="flex-auto max-sm:w-0"
          value={sorts.find((sort) => sort === filters.sort) ?? sorts[0]}
          onValue={(value) => setFilters({ sort: value })}
        >
          {sorts.map((sort) => (
            <option key={sort} value={sort}>
              {t(`sorts.${sort}`)}
            </option>
          ))}
        </Select>
        <Button aria-expanded={isOpen} onClick={() => setOpen(!isOpen)}>
          <ListFilter />
          <span className="max-sm:sr-only">{t('title')}</span>
          {activeCount > 0 && <Badge tone="accent">{activeCount}</Badge>}
        </Button>
      </div>
      {isOpen && <FilterFields filters={filters} />}
    </div>
  );
}

function FilterFields({ filters }: { filters: Filters }) {
  const t = useTranslations('sessions');
  const { shared, isSearch, role, from, to, archived, activeCount } = filters;
  const known = useQuery(trpc.sessions.list.queryOptions({ profile: shared.profile, limit: 1 })).data?.sources;
  const sources = [...new Set([...(known ?? []), ...(shared.source ?? [])])];
  const setter = (key: string) => (event: { target: { value: string } }) => setFilters({ [key]: event.target.value });
  const toggler = (key: string) => (event: { target: { checked: boolean } }) =>
    setFilters({ [key]: event.target.checked ? 1 : undefined });
  return (
    <div className="grid grid-cols-[repeat(auto-fit,minmax(9.5rem,1fr))] gap-3 rounded-lg bg-sunken p-3 text-[13px]">
      <Select label={t('filters.source')} value={shared.source?.[0] ?? ''} onChange={setter('source')}>
        <option value="">{t('filters.any')}</option>
        {sources.map((source) => (
          <option key={source}>{source}</option>
        ))}
      </Select>
      <Select label={t('filters.role')} value={role ?? ''} disabled={!isSearch} onChange={setter('role')}>
        <option value="">{t('filters.any')}</option>
        {SEARCH_ROLES.map((name) => (
          <option key={name} value={name}>
            {t(`roles.${name}`)}
          </option>
        ))}
      </Select>
      <Field label={t('filters.from')}>
        <DateInput name="from" value={from} />
      </Field>
      <Field label={t('filters.to')}>
        <DateInput name="to" value={to} />
      </Field>
      <div className="col-span-full flex min-h-7 flex-wrap items-center gap-x-5 gap-y-2">
        <Checkbox label={t('filters.subagents')} checked={shared.subagents} onChange={toggler('subagents')} />
        {!isSearch && <Checkbox label={t('filters.archived')} checked={archived} onChange={toggler('archived')} />}
        {activeCount > 0 && (
          <Button variant="ghost" size="sm" className="ml-auto" onClick={clearFilters}>
            {t('filters.clear')}
          </Button>
        )}
      </div>
    </div>
  );
}

/** The URL follows a moment later, which would wipe a date that is half typed, so the field keeps its own meanwhile. */
function DateInput({ name, value }: { name: string; value: string }) {
  const [typed, setTyped] = useState<string>();
  return (
    <Input
      type="date"
      value={typed ?? value}
      onBlur={() => setTyped(undefined)}
      onChange={({ target }) => {
        setTyped(target.value);
        setFilters({ [name]: target.value });
      }}
    />
  );
}
