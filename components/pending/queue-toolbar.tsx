import { useTranslations } from 'next-intl';
import { Button, type ButtonProps } from '../ui/button';
import { Checkbox } from '../ui/fields';
import { Kbd } from '../ui/text';
import type { BulkRequest } from './bulk-dialog';
import type { Item } from './items';
import type { Selection } from './use-selection';

const KEYS = [
  ['move', ['J', 'K']],
  ['select', ['X']],
  ['undo', ['U']],
] as const;

interface QueueToolbarProps {
  items: readonly Item[];
  selection: Selection;
  onBulk: (request: BulkRequest) => void;
}

/** Acts on the whole queue, or on the selection once there is one. */
export function QueueToolbar({ items, selection, onBulk }: QueueToolbarProps) {
  const t = useTranslations('pending');
  const { selected } = selection;
  const stale = items.filter(({ status }) => status === 'stale');
  const button = (label: string, request: BulkRequest, variant?: ButtonProps['variant']) => (
    <Button size="sm" variant={variant} onClick={() => onBulk(request)}>
      {label}
    </Button>
  );
  return (
    <div className="flex min-h-11 flex-wrap items-center gap-1.5 py-1.5 pr-2 pl-3">
      <Checkbox
        aria-label={t('selectAll')}
        checked={selected.length === items.length}
        ref={(box) => {
          if (box) box.indeterminate = selected.length > 0 && selected.length < items.length;
        }}
        onChange={selected.length > 0 ? selection.clear : selection.selectAll}
      />
      <span role="status" className="flex-1 pl-1 text-[13px] whitespace-nowrap text-muted">
        {selected.length > 0 && t('selected', { count: selected.length })}
      </span>
      {selected.length > 0 ? (
        <>
          {button(t('rejectSelected'), { action: 'reject', items: selected })}
          {button(t('approveSelected'), { action: 'approve', items: selected }, 'primary')}
        </>
      ) : (
        <>
          {stale.length > 0 && button(t('rejectStale'), { action: 'rejectStale', items: stale }, 'ghost')}
          {button(t('approveAll'), { action: 'approve', items })}
        </>
      )}
    </div>
  );
}

export function KeyLegend() {
  const t = useTranslations('pending.keys');
  return (
    <p className="flex flex-wrap gap-x-4 px-1 text-xs text-muted max-md:hidden">
      {KEYS.map(([name, keys]) => (
        <span key={name} className="flex items-center gap-1">
          {keys.map((key) => (
            <Kbd key={key}>{key}</Kbd>
          ))}
          {t(name)}
        </span>
      ))}
    </p>
  );
}
