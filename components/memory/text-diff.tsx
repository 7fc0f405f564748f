import { useTranslations } from 'next-intl';
import type { EntryChange } from '@/server/rules/memory/changes';
import { diffText } from '@/server/rules/memory/text-diff';
import { cn } from '../lib/cn';
import { UserText } from '../ui/text';

export const SIDES = {
  before: { sign: '−', row: 'bg-danger-soft', ink: 'text-danger' },
  after: { sign: '+', row: 'bg-success-soft', ink: 'text-success' },
};
export type Side = keyof typeof SIDES;

/** One text with its removed and added words marked in place. With `side`, only that version of it. */
export function TextDiff({ before, after, side }: EntryChange & { side?: Side }) {
  if (before === undefined || after === undefined) return before ?? after;
  const hidden = side && (side === 'before' ? 'added' : 'removed');
  return diffText(before, after).map(({ kind, text }, index) => {
    if (kind === 'same') return text;
    const Mark = kind === 'removed' ? 'del' : 'ins';
    const look = kind === 'removed' ? ['bg-danger/20', side && 'no-underline'] : 'bg-success/25 no-underline';
    return (
      kind !== hidden && (
        <Mark key={index} className={cn('rounded-sm', look)}>
          {text}
        </Mark>
      )
    );
  });
}

/** Whole entries before and after, as the lines of a diff. */
export function EntryChanges({ changes, className }: { changes: readonly EntryChange[]; className?: string }) {
  if (changes.length === 0) return null;
  return (
    <ul className={cn('flex min-w-0 flex-col gap-1.5', className)}>
      {changes.map((change, index) => (
        <li key={index} className="overflow-hidden rounded-md">
          <DiffLine change={change} side="before" />
          <DiffLine change={change} side="after" />
        </li>
      ))}
    </ul>
  );
}

function DiffLine({ change, side }: { change: EntryChange; side: Side }) {
  const t = useTranslations('memory.diff');
  if (change[side] === undefined) return null;
  const { sign, row, ink } = SIDES[side];
  return (
    <div className={cn('relative flex gap-2 px-2.5 py-1.5 leading-relaxed', row)}>
      <span aria-hidden className={cn('w-2.5 shrink-0 font-mono select-none', ink)}>
        {sign}
      </span>
      <span className="sr-only">{t(side)}</span>
      <UserText className="min-w-0 flex-1">
        <TextDiff {...change} side={side} />
      </UserText>
    </div>
  );
}
