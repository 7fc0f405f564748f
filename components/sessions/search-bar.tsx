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
import { Checkbox, Input, SearchInput, Select } from '../ui/fields';
import { Badge } from '../ui/text';
import { clearFilters, NO_SELECTION, setFilters, SORTS, type Filters } from './use-filters';

/** Enter or the down arrow in the search box, and the text that the box held then. */
export interface EntryKey {
  text: string;
  opens: boolean;
}

export function SearchBar({ filters, onEntry }: { filters: Filters; onEntry: (key?: EntryKey) => void }) {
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
    onEntry({ text: event.currentTarget.value, opens: event.key === 'Enter' });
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
            onEntry(undefined);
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
          options={sorts}
          labelOf={(sort) => t(`sorts.${sort}`)}
          onValue={(sort) => setFilters({ sort })}
        />
        <Button icon={ListFilter} aria-expanded={isOpen} onClick={() => setOpen(!isOpen)}>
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
  const setter = (key: string) => (value: string) => setFilters({ [key]: value });
  const toggler = (key: string) => (isOn: boolean) => setFilters({ [key]: isOn ? 1 : undefined });
  const any = <option value="">{t('filters.any')}</option>;
  return (
    <div className="grid grid-cols-[repeat(auto-fit,minmax(9.5rem,1fr))] gap-3 rounded-lg bg-sunken p-3 text-[13px]">
      <Select label={t('filters.source')} options={sources} value={shared.source?.[0] ?? ''} onValue={setter('source')}>
        {any}
      </Select>
      <Select
        label={t('filters.role')}
        options={SEARCH_ROLES}
        labelOf={(name) => t(`roles.${name}`)}
        value={role ?? ''}
        disabled={!isSearch}
        onValue={setter('role')}
      >
        {any}
      </Select>
      <DateInput name="from" value={from} />
      <DateInput name="to" value={to} />
      <div className="col-span-full flex min-h-7 flex-wrap items-center gap-x-5 gap-y-2">
        <Checkbox label={t('filters.subagents')} checked={shared.subagents} onValue={toggler('subagents')} />
        {!isSearch && <Checkbox label={t('filters.archived')} checked={archived} onValue={toggler('archived')} />}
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
function DateInput({ name, value }: { name: 'from' | 'to'; value: string }) {
  const t = useTranslations('sessions.filters');
  const [typed, setTyped] = useState<string>();
  function change(day: string) {
    setTyped(day);
    setFilters({ [name]: day });
  }
  return (
    <Input type="date" label={t(name)} value={typed ?? value} onValue={change} onBlur={() => setTyped(undefined)} />
  );
}
