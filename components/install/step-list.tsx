import { ChevronRight, Circle, CircleCheck, CircleMinus, CircleX, LoaderCircle, TriangleAlert } from 'lucide-react';
import { useTranslations } from 'next-intl';
import { useEffect, useRef, useState } from 'react';
import { cn } from '../lib/cn';
import { useNoticeText } from './notice-list';
import type { Run } from './use-update';

type Step = Run['steps'][number];

const LOOKS = {
  pending: { icon: Circle, className: 'text-line-strong' },
  running: { icon: LoaderCircle, className: 'animate-spin text-accent' },
  ok: { icon: CircleCheck, className: 'text-success' },
  warning: { icon: TriangleAlert, className: 'text-warning' },
  skipped: { icon: CircleMinus, className: 'text-muted' },
  failed: { icon: CircleX, className: 'text-danger' },
};
/** Within this of the end, the reader is taken to be following the log. */
const FOLLOW_PX = 24;

export function StepList({ label, steps }: { label: string; steps: readonly Step[] }) {
  return (
    <ol aria-label={label} className="min-w-0 divide-y overflow-hidden rounded-lg border bg-surface">
      {steps.map((step) => (
        <StepRow key={step.name} step={step} />
      ))}
    </ol>
  );
}

function StepRow({ step }: { step: Step }) {
  const t = useTranslations('update.run');
  const noticeText = useNoticeText();
  const [chosen, setChosen] = useState<boolean>();
  const hasLog = step.log.length > 0;
  const isOpen = hasLog && (chosen ?? (step.status === 'running' || step.status === 'failed'));
  const { icon: Icon, className } = LOOKS[step.status];
  const name = t(`stepNames.${step.name}`);
  return (
    <li>
      <button
        type="button"
        disabled={!hasLog}
        aria-expanded={hasLog ? isOpen : undefined}
        className="flex w-full items-center gap-2.5 px-3.5 py-2 text-left -outline-offset-2 enabled:hover:bg-sunken"
        onClick={() => setChosen(!isOpen)}
      >
        <Icon className={className} />
        <span className="flex min-w-0 flex-1 flex-wrap items-baseline gap-x-2">
          <span className="font-medium">{name}</span>
          {step.reason && <span className="text-[13px] text-muted">{noticeText(step.reason)}</span>}
        </span>
        <span className="text-[13px] text-muted">{t(`statuses.${step.status}`)}</span>
        <ChevronRight className={cn('text-muted', isOpen && 'rotate-90', !hasLog && 'invisible')} />
      </button>
      {isOpen && <Log label={t('log', { step: name })} step={step} />}
    </li>
  );
}

function Log({ label, step: { log, lineCount } }: { label: string; step: Step }) {
  const t = useTranslations('update.run');
  const box = useRef<HTMLPreElement>(null);
  const isFollowing = useRef(true);
  useEffect(() => {
    if (box.current && isFollowing.current) box.current.scrollTop = box.current.scrollHeight;
  }, [lineCount]);
  return (
    <pre
      ref={box}
      role="region"
      aria-label={label}
      tabIndex={0}
      className="max-h-64 overflow-y-auto border-t bg-sunken px-3.5 py-2 font-mono text-xs leading-relaxed user-text -outline-offset-2"
      onScroll={({ currentTarget: { scrollHeight, scrollTop, clientHeight } }) => {
        isFollowing.current = scrollHeight - scrollTop - clientHeight < FOLLOW_PX;
      }}
    >
      {[...(lineCount > log.length ? [t('cut', { count: lineCount - log.length })] : []), ...log].join('\n')}
    </pre>
  );
}
