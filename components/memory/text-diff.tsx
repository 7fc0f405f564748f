import { useTranslations } from 'next-intl';
import type { ReactNode } from 'react';
import type { EntryChange } from '@/server/rules/memory/changes';
import { diffText } from '@/server/rules/memory/text-diff';
import { cn } from '../lib/cn';
import { UserText } from '../ui/text';

/** One text with its removed and added words marked in place. With `side`, only that version of it. */
export function TextDiff({ before, after, side }: { before: string; after: string; side?: 'before' | 'after' }) {
  return diffText(before, after).map(({ kind, text }, index) => {
    if (kind === 'same') return text;
    if (kind === 'removed') {
      return (
        side !== 'after' && (
          <del key={index} className={cn('rounded-sm bg-danger/20', side && 'no-underline')}>
            {text}
          </del>
        )
      );
    }
    return (
      side !== 'before' && (
        <ins key={index} className="rounded-sm bg-success/25 no-underline">
          {text}
        </ins>
      )
    );
  });
}

/** Whole entries before and after, as the lines of a diff. */
export function EntryChanges({ changes, className }: { changes: readonly EntryChange[]; className?: string }) {
  if (changes.length === 0) return null;
  return (
    <ul className={cn('flex min-w-0 flex-col gap-1.5', className)}>
      {changes.map(({ before, after }, index) => (
        <li key={index} className="overflow-hidden rounded-md">
          {before !== undefined && (
            <DiffLine side="before">
              {after === undefined ? before : <TextDiff before={before} after={after} side="before" />}
            </DiffLine>
          )}
          {after !== undefined && (
            <DiffLine side="after">
              {before === undefined ? after : <TextDiff before={before} after={after} side="after" />}
            </DiffLine>
          )}
        </li>
      ))}
    </ul>
  );
}

function DiffLine({ side, children }: { side: 'before' | 'after'; children: ReactNode }) {
  const t = useTranslations('memory.diff');
  const removed = side === 'before';
  return (
    <div
      className={cn(
        'relative flex gap-2 px-2.5 py-1.5 leading-relaxed',
        removed ? 'bg-danger-soft' : 'bg-success-soft',
      )}
    >
      <span
        aria-hidden
        className={cn('w-2.5 shrink-0 font-mono select-none', removed ? 'text-danger' : 'text-success')}
      >
        {removed ? '−' : '+'}
      </span>
      <span className="sr-only">{t(side)}</span>
      <UserText className="min-w-0 flex-1">{children}</UserText>
    </div>
  );
}
