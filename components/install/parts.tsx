import { ChevronRight } from 'lucide-react';
import { useTranslations } from 'next-intl';
import { useState, type ReactNode } from 'react';
import { UNFOLDED_UP_TO } from '@/server/rules/install/update';
import { cn } from '../lib/cn';
import { Button } from '../ui/button';
import { Card, CardList } from '../ui/page';
import type { FileDiff } from './types';

const DIFF_LOOKS = {
  same: { mark: ' ', className: 'text-muted' },
  gap: { mark: '…', className: 'text-muted' },
  added: { mark: '+', className: 'bg-success-soft text-success' },
  removed: { mark: '−', className: 'bg-danger-soft text-danger' },
};

export function Facts({ children, className }: { children: ReactNode; className?: string }) {
  return <dl className={cn('grid grid-cols-[max-content_minmax(0,1fr)] gap-x-5 gap-y-1.5', className)}>{children}</dl>;
}

export function Fact({ label, children }: { label: string; children: ReactNode }) {
  return (
    <>
      <dt className="text-muted">{label}</dt>
      <dd className="wrap-anywhere">{children}</dd>
    </>
  );
}

export function Mono({ children, className }: { children: ReactNode; className?: string }) {
  return <span className={cn('font-mono text-[12.5px] wrap-anywhere', className)}>{children}</span>;
}

/** A row of a card that opens to show more. */
export function Fold({ title, open, children }: { title: ReactNode; open?: boolean; children: ReactNode }) {
  return (
    <details open={open} className="group border-t">
      <summary className="flex list-none items-center gap-1.5 px-3.5 py-2 font-medium -outline-offset-2 hover:bg-sunken">
        <ChevronRight className="text-muted group-open:rotate-90" />
        {title}
      </summary>
      <div className="px-3.5 pt-1 pb-3 sm:pl-9">{children}</div>
    </details>
  );
}

export function OptionCards({ label, count, children }: { label: string; count: number; children: ReactNode }) {
  const t = useTranslations('update.config');
  // Fixed at first sight, so that the list does not fold or jump while options are being set.
  const [isFolded, setFolded] = useState(count > UNFOLDED_UP_TO);
  if (!isFolded) return <CardList aria-label={label}>{children}</CardList>;
  return (
    <Button className="self-start" onClick={() => setFolded(false)}>
      <ChevronRight />
      {t('showAll', { count })}
    </Button>
  );
}

export function DiffList({ diffs }: { diffs: readonly FileDiff[] }) {
  return diffs.map(({ profile, file, lines }) => (
    <Card key={`${profile}/${file}`} className="overflow-hidden">
      <p className="border-b bg-sunken px-3 py-1.5">
        <Mono className="font-medium">{file}</Mono> <span className="text-[13px] text-muted">{profile}</span>
      </p>
      <div className="py-1 font-mono text-[12.5px] leading-relaxed">
        {lines.map(({ kind, text }, index) => (
          <div key={index} className={cn('flex gap-2 px-3', DIFF_LOOKS[kind].className)}>
            <span className="w-2 shrink-0 select-none">{DIFF_LOOKS[kind].mark}</span>
            <span className="min-h-lh min-w-0 user-text">{text}</span>
          </div>
        ))}
      </div>
    </Card>
  ));
}
