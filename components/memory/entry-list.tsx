import { NotebookText, Plus, SearchX } from 'lucide-react';
import { useTranslations } from 'next-intl';
import { useRef } from 'react';
import { matchesFilter } from '@/server/rules/memory/match';
import type { Target } from '@/server/rules/targets';
import { useHotkeys } from '../lib/keyboard';
import { useUrlParam } from '../lib/url-state';
import { useMenuDialog } from '../shell/feature';
import { Button } from '../ui/button';
import { SearchInput } from '../ui/fields';
import { EmptyState } from '../ui/page';
import { Kbd } from '../ui/text';
import { DraftCard } from './draft-card';
import { SavedCard } from './saved-card';
import type { Draft } from './use-draft';
import { useKeptFocus } from './use-kept-focus';

interface EntryListProps {
  target: Target;
  draft: Draft;
  onPointAt: (entry?: string) => void;
}

export function EntryList({ target, draft, onPointAt }: EntryListProps) {
  const t = useTranslations('memory');
  const [filter, setFilter] = useUrlParam('q');
  const filterBox = useRef<HTMLInputElement>(null);
  const keptFocus = useKeptFocus();
  // Held here, because a move removes the card that its dialog was opened from.
  const [dialog, showDialog] = useMenuDialog();
  useHotkeys({ n: draft.add, '/': () => filterBox.current?.focus() });

  // A card with unsaved changes is never hidden, or it could be saved unseen.
  const rows = draft.rows.filter(({ edit, entry = '' }) => edit ?? matchesFilter(entry, filter));
  return (
    <div className="flex flex-col gap-3">
      <div className="flex gap-2">
        <SearchInput ref={filterBox} label={t('filter')} value={filter} onValue={setFilter} className="flex-1" />
        <Button icon={Plus} onClick={draft.add}>
          {t('add')}
          <Kbd aria-hidden className="text-muted">
            N
          </Kbd>
        </Button>
      </div>
      {draft.rows.length === 0 && (
        <EmptyState icon={NotebookText} title={t('empty')} description={t(`emptyAdvice.${target}`)} />
      )}
      {draft.rows.length > 0 && rows.length === 0 && (
        <EmptyState
          icon={SearchX}
          title={t('noMatch', { filter })}
          actions={<Button onClick={() => setFilter('')}>{t('clearFilter')}</Button>}
        />
      )}
      <ul
        aria-label={t('views.entries')}
        className="flex flex-col gap-2"
        onMouseLeave={() => onPointAt()}
        {...keptFocus}
      >
        {rows.map((row) => (
          <li key={row.key} onMouseEnter={() => onPointAt(row.entry)} onFocus={() => onPointAt(row.entry)}>
            {row.edit ? (
              <DraftCard row={row} edit={row.edit} draft={draft} />
            ) : (
              <SavedCard target={target} entry={row.key} draft={draft} showDialog={showDialog} />
            )}
          </li>
        ))}
      </ul>
      {dialog}
    </div>
  );
}
