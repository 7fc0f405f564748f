import { useTranslations } from 'next-intl';
import type { ReactNode } from 'react';
import { DELIMITER } from '@/server/rules/memory/entries';
import { MERGE_ADVICE_RATIO, percentUsed, shortUsage, usageLevel } from '@/server/rules/memory/usage';
import { groupDigits } from '@/server/rules/text';
import { cn } from '../lib/cn';

const STATUS_CLASSES = { ok: 'text-muted', high: 'font-medium text-warning', over: 'font-medium text-danger' };
const MAX_SEGMENTS = 120;

interface UsageMeterProps {
  /** Names the meter for a screen reader, and is shown before the figures unless `heading` is given. */
  label: string;
  heading?: ReactNode;
  /** The length of each entry in the file. */
  entryChars: readonly number[];
  limit: number;
  /** What a draft or a proposal would bring the store to. The difference is drawn as a ghost. */
  usedAfter?: number;
  /** The index of an entry to pick out. */
  highlight?: number;
  compact?: boolean;
}

/** One segment per entry, a mark at 80%, a ghost for what would change, and any overflow past the end. */
export function UsageMeter({ label, heading, entryChars, limit, usedAfter, highlight, compact }: UsageMeterProps) {
  const t = useTranslations('memory.meter');
  const segments = layOut(entryChars);
  const used = segments.at(-1)?.end ?? 0;
  const shown = usedAfter ?? used;
  const scale = Math.max(limit, used, shown, 1);
  const level = usageLevel(shown, limit);
  const span = (start: number, end: number) => ({
    left: `${(start / scale) * 100}%`,
    width: `${((end - start) / scale) * 100}%`,
  });
  const status = level === 'over' ? t('over', { count: shown - limit }) : `${percentUsed(shown, limit)}%`;

  return (
    <div className={cn('flex min-w-0 flex-col gap-1.5', compact && 'text-xs')}>
      <div className="flex flex-wrap items-baseline justify-between gap-x-3">
        <span className="min-w-0 text-muted">{heading ?? label}</span>
        <span className="ml-auto flex items-baseline gap-2 whitespace-nowrap tabular-nums">
          {shown !== used && (
            <span className="text-xs text-muted">{`${shown > used ? '+' : '−'}${groupDigits(Math.abs(shown - used))}`}</span>
          )}
          <span className="font-medium">{shortUsage(shown, limit)}</span>
          <span className={STATUS_CLASSES[level]}>{status}</span>
        </span>
      </div>
      <div
        role="meter"
        aria-label={label}
        aria-valuemin={0}
        aria-valuemax={scale}
        aria-valuenow={shown}
        aria-valuetext={`${shortUsage(shown, limit)}, ${status}`}
        className={cn(
          'relative *:absolute *:inset-y-0',
          compact ? 'h-2' : 'h-3.5',
          level === 'ok' ? 'text-accent' : 'text-warning-fill',
        )}
      >
        <span className="rounded-[3px] bg-line" style={span(0, limit)} />
        {segments.slice(0, MAX_SEGMENTS).map(({ start, end }, index) => (
          <span
            key={index}
            className={cn('rounded-xs border-r border-surface bg-current', index === highlight && 'brightness-70')}
            style={span(Math.min(start, shown), Math.min(index === MAX_SEGMENTS - 1 ? used : end, shown))}
          />
        ))}
        {shown !== used && (
          <span
            className={cn('rounded-[3px] hatched', shown < used && 'text-line-strong')}
            style={span(Math.min(used, shown), Math.max(used, shown))}
          />
        )}
        {shown > limit && (
          <span className="rounded-r-[3px] bg-danger-soft text-danger hatched" style={span(limit, shown)} />
        )}
        <span
          title={t('mark')}
          className="-my-0.5 w-px bg-muted"
          style={{ left: span(limit * MERGE_ADVICE_RATIO, limit).left }}
        />
        {scale > limit && (
          <span title={t('limit')} className="-my-1 w-0.5 bg-fg" style={{ left: span(limit, scale).left }} />
        )}
      </div>
    </div>
  );
}

/** Each entry's span in characters. The delimiter before an entry counts as part of it. */
function layOut(entryChars: readonly number[]): { start: number; end: number }[] {
  let end = 0;
  return entryChars.map((chars, index) => {
    const start = end;
    end += chars + (index > 0 ? DELIMITER.length : 0);
    return { start, end };
  });
}
