import { useTranslations } from 'next-intl';
import { Fragment } from 'react';
import { codePointLabel, ruleIds, scanEntry, type ScanHit } from '@/server/rules/memory/scan';
import { INVISIBLE_CHARACTER } from '@/server/rules/memory/scan-rules';
import { truncate } from '@/server/rules/text';
import { useRelease } from '../lib/api';
import { Notice } from '../ui/notice';

const MARK_CLASS = 'rounded-sm bg-warning/25 text-fg underline decoration-warning decoration-wavy underline-offset-3';

/** An entry's text, with whatever would trip Hermes's scan marked and invisible characters named. */
export function MarkedEntry({ text }: { text: string }) {
  const spans = mergeSpans(scanEntry(text, useRelease()));
  return (
    <>
      {spans.map(({ start, end }, index) => (
        <Fragment key={start}>
          {text.slice(spans[index - 1]?.end ?? 0, start)}
          <mark className={MARK_CLASS}>{nameInvisibles(text.slice(start, end))}</mark>
        </Fragment>
      ))}
      {text.slice(spans.at(-1)?.end ?? 0)}
    </>
  );
}

/** Nothing, unless Hermes would probably hide this entry from the model. */
export function ScanWarning({ text }: { text: string }) {
  const t = useTranslations('memory.scan');
  const hits = scanEntry(text, useRelease());
  if (hits.length === 0) return null;
  const culprits = new Set(hits.map(({ start, end }) => truncate(nameInvisibles(text.slice(start, end)), 60)));
  return (
    <Notice tone="warning" className="text-[13px]">
      {t('warning')}{' '}
      {[...culprits].map((culprit) => (
        <Fragment key={culprit}>
          <mark className={MARK_CLASS}>{culprit}</mark>{' '}
        </Fragment>
      ))}
      <span className="block text-xs text-muted">{t('advice', { rules: ruleIds(hits).join(', ') })}</span>
    </Notice>
  );
}

function nameInvisibles(text: string): string {
  return text.replace(INVISIBLE_CHARACTER, (character) => `⟨${codePointLabel(character)}⟩`);
}

function mergeSpans(hits: readonly ScanHit[]): { start: number; end: number }[] {
  const spans: { start: number; end: number }[] = [];
  for (const { start, end } of hits.toSorted((a, b) => a.start - b.start)) {
    const last = spans.at(-1);
    if (last && start <= last.end) last.end = Math.max(last.end, end);
    else spans.push({ start, end });
  }
  return spans;
}
