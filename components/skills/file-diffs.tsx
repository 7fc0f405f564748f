import { useTranslations } from 'next-intl';
import { useState } from 'react';
import type { Outputs } from '@/server/api/types';
import type { Hunk } from '@/server/rules/skills/line-diff';
import { labelOf } from '@/server/rules/skills/names';
import { cn } from '../lib/cn';
import { SIDES, TextDiff, type Side } from '../memory/text-diff';
import { Button } from '../ui/button';
import { Badge } from '../ui/text';

export type FileDiff = Outputs['skills']['undo']['files'][number];

interface Row {
  mark: string;
  text: string;
  number: number;
  /** The line that it replaces or is replaced by. */
  twin?: string;
  startsHunk: boolean;
}

const TONES = { added: 'success', changed: 'neutral', removed: 'danger' } as const;
const SIDE_OF_MARK: Record<string, Side | undefined> = { '-': 'before', '+': 'after' };

/** Line diffs. Past `maxLines` of a file, the rest waits behind a button. */
export function FileDiffs({ files, maxLines = 400 }: { files: readonly FileDiff[]; maxLines?: number }) {
  return files.map((diff, index) => <File key={index} diff={diff} maxLines={maxLines} />);
}

function File({ diff, maxLines }: { diff: FileDiff; maxLines: number }) {
  const t = useTranslations('skills.diff');
  const [showsAll, setShowsAll] = useState(false);
  const rows = diff.hunks.flatMap(rowsOf);
  return (
    <div role="group" aria-label={labelOf(diff)} className="min-w-0 overflow-hidden rounded-md border">
      <div className="flex items-center gap-2 border-b bg-sunken px-2.5 py-1.5">
        <code className="min-w-0 flex-1 font-mono text-xs wrap-anywhere">{labelOf(diff)}</code>
        <Badge tone={TONES[diff.change]}>{t(diff.change)}</Badge>
      </div>
      {rows.length === 0 && <p className="px-2.5 py-1.5 text-muted">{t(diff.isText ? 'noLines' : 'notText')}</p>}
      {(showsAll ? rows : rows.slice(0, maxLines)).map((row, index) => (
        <Line key={index} row={row} isParted={row.startsHunk && index > 0} />
      ))}
      {!showsAll && rows.length > maxLines && (
        <Button variant="ghost" size="sm" className="w-full rounded-none border-t" onClick={() => setShowsAll(true)}>
          {t('more', { count: rows.length - maxLines })}
        </Button>
      )}
    </div>
  );
}

function Line({ row: { mark, text, number, twin }, isParted }: { row: Row; isParted: boolean }) {
  const t = useTranslations('memory.diff');
  const side = SIDE_OF_MARK[mark];
  const look = side && SIDES[side];
  const [before, after] = mark === '-' ? [text, twin] : [twin, text];
  return (
    <div
      className={cn(
        'relative flex gap-1.5 pr-2 font-mono text-[12.5px] leading-5',
        look?.row,
        isParted && 'border-t-4 border-double',
      )}
    >
      <span aria-hidden className="w-8 shrink-0 text-right text-muted select-none">
        {number}
      </span>
      <span aria-hidden className={cn('w-2.5 shrink-0 select-none', look?.ink)}>
        {look?.sign}
      </span>
      {side && <span className="sr-only">{t(side)}</span>}
      <span className="min-w-0 flex-1 user-text">
        <TextDiff before={before} after={after} side={side} />
      </span>
    </div>
  );
}

function rowsOf({ oldStart, newStart, lines }: Hunk): Row[] {
  let [oldNumber, newNumber] = [oldStart - 1, newStart - 1];
  const rows = lines.map((line, index): Row => {
    const mark = line.charAt(0);
    if (mark !== '+') oldNumber++;
    if (mark !== '-') newNumber++;
    return { mark, text: line.slice(1), number: mark === '-' ? oldNumber : newNumber, startsHunk: index === 0 };
  });
  // Where as many lines come as go, each is compared with its twin word by word.
  const marks = rows.map(({ mark }) => mark).join('');
  for (const { index, 1: gone = '', 2: come = '' } of marks.matchAll(/(-+)(\+*)/g)) {
    for (let at = index; gone.length === come.length && at < index + gone.length; at++) {
      const [first, second] = [rows[at], rows[at + gone.length]];
      if (first && second) [first.twin, second.twin] = [second.text, first.text];
    }
  }
  return rows;
}
