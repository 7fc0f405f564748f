import { useVirtualizer } from '@tanstack/react-virtual';
import { Copy, GitFork, ListOrdered, TriangleAlert } from 'lucide-react';
import { useTranslations } from 'next-intl';
import { useEffect, useRef } from 'react';
import { truncate } from '@/server/rules/text';
import { cn } from '../lib/cn';
import { Checkbox } from '../ui/fields';
import { gistOf, keyOf, type GroupKind, type Item, type Line } from './items';
import { RecordIcon, RecordMeta, StatusBadge } from './record-parts';

const ROW_PX = 56;
const HEADING_PX = 26;
const GIST_CHARS = 120;

interface QueueListProps {
  lines: readonly Line[];
  currentKey?: string;
  selected: ReadonlySet<string>;
  edited: ReadonlyMap<string, unknown>;
  onOpen: (item: Item) => void;
  onToggle: (item: Item, extend: boolean) => void;
}

/** Only the rows in view are rendered, so a queue of thousands stays quick. */
export function QueueList({ lines, currentKey, selected, edited, onOpen, onToggle }: QueueListProps) {
  const t = useTranslations('pending');
  const scroller = useRef<HTMLDivElement>(null);
  const lineKey = (line?: Line) => (!line ? '' : 'item' in line ? keyOf(line.item) : `group/${line.group}`);
  // eslint-disable-next-line react-hooks/incompatible-library -- the page is not built with the React compiler
  const virtualizer = useVirtualizer({
    count: lines.length,
    getScrollElement: () => scroller.current,
    getItemKey: (index) => lineKey(lines[index]),
    estimateSize: (index) => ('item' in (lines[index] ?? {}) ? ROW_PX : HEADING_PX),
    scrollPaddingStart: HEADING_PX,
    overscan: 8,
  });

  const currentIndex = lines.findIndex((line) => lineKey(line) === currentKey);
  useEffect(() => {
    if (currentIndex >= 0) virtualizer.scrollToIndex(currentIndex);
    // The focus follows j and k, or Enter would open the row that was left behind.
    const list = scroller.current;
    if (list?.querySelector('button:focus'))
      list.querySelector<HTMLElement>('[aria-current]')?.focus({ preventScroll: true });
  }, [currentIndex, virtualizer]);

  return (
    <div
      ref={scroller}
      tabIndex={currentIndex < 0 ? 0 : undefined}
      className="max-h-66 overflow-y-auto lg:max-h-[calc(100dvh-19rem)]"
    >
      <ul aria-label={t('list')} className="relative" style={{ height: virtualizer.getTotalSize() }}>
        {virtualizer.getVirtualItems().map(({ key, index, start, size }) => {
          const line = lines[index];
          return (
            <li
              key={key}
              className="absolute inset-x-0 flex border-t *:min-w-0 *:flex-1"
              style={{ top: start, height: size }}
            >
              {line && 'group' in line && <GroupHeading size={line.size} kind={line.kind} />}
              {line && 'item' in line && (
                <Row
                  {...line}
                  isCurrent={key === currentKey}
                  isSelected={selected.has(lineKey(line))}
                  isEdited={edited.has(lineKey(line))}
                  onOpen={onOpen}
                  onToggle={onToggle}
                />
              )}
            </li>
          );
        })}
      </ul>
    </div>
  );
}

function GroupHeading({ size, kind }: { size: number; kind: GroupKind }) {
  const t = useTranslations('pending.group');
  const Icon = { rivals: GitFork, duplicates: Copy, skill: ListOrdered }[kind];
  return (
    <p className="flex items-center gap-2 border-l-2 border-line-strong bg-sunken px-2.5 text-xs text-muted">
      <Icon className="size-3.5!" />
      {t(kind, { count: size })}
    </p>
  );
}

type RowProps = Pick<QueueListProps, 'onOpen' | 'onToggle'> & {
  item: Item;
  grouped: boolean;
  isCurrent: boolean;
  isSelected: boolean;
  isEdited: boolean;
};

function Row({ item, grouped, isCurrent, isSelected, isEdited, onOpen, onToggle }: RowProps) {
  const t = useTranslations('pending');
  const gist = truncate(gistOf(item) || item.id, GIST_CHARS);
  return (
    <div
      className={cn(
        'flex border-l-2',
        grouped ? 'border-line-strong' : 'border-transparent',
        isCurrent ? 'border-accent bg-accent-soft' : 'hover:bg-sunken',
      )}
    >
      <label className="flex items-center px-2.5">
        <Checkbox
          aria-label={t('select', { text: gist })}
          tabIndex={isCurrent ? 0 : -1}
          checked={isSelected}
          onChange={(event) => onToggle(item, (event.nativeEvent as MouseEvent).shiftKey)}
        />
      </label>
      <button
        type="button"
        aria-current={isCurrent || undefined}
        tabIndex={isCurrent ? 0 : -1}
        className="flex min-w-0 flex-1 flex-col justify-center gap-0.5 pr-2.5 text-left -outline-offset-2"
        onClick={() => onOpen(item)}
      >
        <span className="flex w-full items-center gap-1.5">
          <RecordIcon record={item} />
          <span dir="auto" className="flex-1 truncate font-medium">
            {gist}
          </span>
          {item.warnings.length > 0 && (
            <TriangleAlert role="img" aria-label={t('loss.mark')} className="text-warning" />
          )}
          <StatusBadge status={item.status} isEdited={isEdited} />
        </span>
        <RecordMeta withTarget record={item} at={item.createdAt} className="w-full pl-5.5" />
      </button>
    </div>
  );
}
