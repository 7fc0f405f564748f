import { ChevronRight, PackageSearch } from 'lucide-react';
import { useTranslations } from 'next-intl';
import type { ReactNode } from 'react';
import { cn } from '../lib/cn';
import { problemOf } from '../lib/problems';
import { Card, EmptyState } from '../ui/page';
import { Mono } from '../ui/rows';
import type { Run } from './use-update';

const DIFF_LOOKS = {
  same: { mark: ' ', className: 'text-muted' },
  gap: { mark: '…', className: 'text-muted' },
  added: { mark: '+', className: 'bg-success-soft text-success' },
  removed: { mark: '−', className: 'bg-danger-soft text-danger' },
};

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

export function DiffList({ diffs }: { diffs: Run['diffs'] }) {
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

export function lacksInstall(error: unknown): boolean {
  return problemOf(error)?.code === 'install_not_found';
}

/** A home with no Hermes is ordinary where other agents use it, so this is not shown as an error. */
export function NoInstall() {
  const t = useTranslations('update.noInstall');
  const description = t.rich('about', { code: (text) => <Mono className="inline-block text-fg">{text}</Mono> });
  return <EmptyState icon={PackageSearch} title={t('title')} description={description} />;
}
