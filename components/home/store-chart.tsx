import { useFormatter, useTranslations } from 'next-intl';
import { Toolbar } from 'radix-ui';
import type { Outputs } from '@/server/api/types';
import { MERGE_ADVICE_RATIO } from '@/server/rules/memory/usage';
import { STORES } from '@/server/rules/targets';
import { cn } from '../lib/cn';

export type StoreUse = Outputs['learning']['read']['stores'][number];

/** Told apart by shape as well as by colour. */
const MARKS = {
  outside: 'rounded-full bg-accent',
  approval: 'rounded-full border-2 border-success bg-surface',
  agent: 'scale-90 rotate-45 bg-warning-fill',
  owner: 'scale-90 bg-fg',
} as const;
const WRITERS = Object.keys(MARKS) as (keyof typeof MARKS)[];
const TWO_DAYS_MS = 2 * 86_400_000;

interface StoreChartProps {
  store: StoreUse;
  from: string;
  to: string;
  onOpen: (revision: number) => void;
}

/** A step for each write, under a line at the limit. Arrow keys move between the marks. */
export function StoreChart({ store: { target, limit, points }, from, to, onOpen }: StoreChartProps) {
  const t = useTranslations('overview.learning');
  const format = useFormatter();
  const file = STORES[target].fileName;
  const end = Date.parse(to);
  const start = Math.min(end - 1, Math.max(Date.parse(from), Date.parse(points[0]?.at ?? from)));
  const top = Math.max(1, limit, ...points.map(({ used }) => used));
  const yOf = (used: number) => 100 - (used / top) * 100;
  const xOf = (at: string) => Math.min(100, Math.max(0, ((Date.parse(at) - start) / (end - start)) * 100));
  const line = `${points.map(({ at, used }, index) => `${index === 0 ? `M0 ${yOf(used)}` : `H${xOf(at)}V${yOf(used)}`}`).join('')}H100`;
  const marks = points.flatMap(({ writer, ...point }) =>
    writer === 'baseline' || point.at < from ? [] : { writer, ...point },
  );
  const style = end - start < TWO_DAYS_MS ? ({ timeStyle: 'short' } as const) : undefined;

  return (
    <figure className="flex flex-col gap-1.5 text-xs">
      <figcaption className="flex justify-between gap-2">
        <span className="font-medium">{file}</span>
        <span className="text-muted tabular-nums">{t('limit', { limit })}</span>
      </figcaption>
      <div className="relative h-16">
        <svg
          aria-hidden
          viewBox="0 0 100 100"
          preserveAspectRatio="none"
          className="size-full! overflow-visible fill-none *:[vector-effect:non-scaling-stroke]"
        >
          {points.length > 0 && <path d={`${line}V100H0`} className="fill-accent-soft" />}
          <path d={`M0 ${yOf(limit * MERGE_ADVICE_RATIO)}H100M0 100H100`} className="stroke-line" />
          <path d={`M0 ${yOf(limit)}H100`} strokeDasharray="4 3" className="stroke-danger" />
          {points.length > 0 && <path d={line} strokeWidth={1.5} className="stroke-accent" />}
        </svg>
        {marks.length > 0 && (
          <Toolbar.Root aria-label={t('writes', { file })} className="absolute inset-0">
            {marks.map(({ id, at, used, writer }) => {
              const time = format.dateTime(new Date(at), { dateStyle: 'medium', timeStyle: 'short' });
              const label = t('mark', { writer: t(`writers.${writer}`), time, used });
              return (
                <Toolbar.Button
                  key={id}
                  aria-label={label}
                  title={label}
                  className="absolute grid size-6 -translate-1/2 place-items-center rounded-full hover:scale-125"
                  style={{ left: `${xOf(at)}%`, top: `${yOf(used)}%` }}
                  onClick={() => onOpen(id)}
                >
                  <span className={cn('size-2.5 ring-1 ring-surface', MARKS[writer])} />
                </Toolbar.Button>
              );
            })}
          </Toolbar.Root>
        )}
      </div>
      <p className="flex justify-between text-muted">
        <span>{format.dateTime(start, { dateStyle: 'medium', ...style })}</span>
        <span>{t('now')}</span>
      </p>
    </figure>
  );
}

export function WriterLegend({ stores }: { stores: StoreUse[] }) {
  const t = useTranslations('overview.learning');
  const shown = WRITERS.filter((name) => stores.some(({ points }) => points.some(({ writer }) => writer === name)));
  return (
    <p className="flex flex-wrap gap-x-4 gap-y-1 text-xs text-muted">
      {shown.length === 0 && t('noWrites')}
      {shown.map((writer) => (
        <span key={writer} className="flex items-center gap-1.5">
          <span className={cn('size-2.5', MARKS[writer])} />
          {t(`writers.${writer}`)}
        </span>
      ))}
    </p>
  );
}
