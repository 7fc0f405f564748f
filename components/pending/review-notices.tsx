import { useTranslations } from 'next-intl';
import type { ReactNode } from 'react';
import type { Problem } from '@/server/rules/errors';
import type { LossWarning } from '@/server/rules/pending/review';
import { STORES, type Target } from '@/server/rules/targets';
import { countChars } from '@/server/rules/text';
import { useErrorText } from '../lib/problems';
import { useHref } from '../lib/profile';
import { UsageMeter } from '../memory/usage-meter';
import { Notice } from '../ui/notice';
import { UserText, type Tone } from '../ui/text';
import type { Store } from './items';

const QUOTING = ['no_match', 'stale_entry', 'ambiguous', 'invalid_args', 'scan_blocked'] as const;

/** Gives a function that says why an item is not ready. The general error texts speak of a write, not a proposal. */
export function useReasonText(): (reason: Problem) => string {
  const t = useTranslations('pending.reason');
  const errorText = useErrorText();
  return (reason) => {
    const { code, details } = reason;
    if (code === 'over_budget') return t(code, { over: Number(details.over), limit: Number(details.limit) });
    const quoting = QUOTING.find((known) => known === code);
    return quoting && typeof details.text === 'string' ? t(quoting, { text: details.text }) : errorText(reason);
  };
}

export function ReasonNotice({ tone, reason, action }: { tone: Tone; reason?: Problem; action?: ReactNode }) {
  const t = useTranslations('pending');
  const reasonText = useReasonText();
  const href = useHref();
  if (!reason) return null;
  const inSettings = ['pending_store_off', 'config_invalid'].includes(reason.code);
  const inMemory = ['read_failed', 'drift'].includes(reason.code);
  const link = { label: t(inMemory ? 'openMemory' : 'openSettings'), href: href(inSettings ? '/settings' : '/memory') };
  return (
    <Notice
      tone={reason.code === 'skill_waits' ? 'neutral' : tone}
      action={action || undefined}
      button={(inSettings || inMemory) && link}
    >
      {reasonText(reason)}
    </Notice>
  );
}

export function LossNotices({ warnings, action }: { warnings: readonly LossWarning[]; action?: ReactNode }) {
  const t = useTranslations('pending.loss');
  const quote = (text: string, index: number) => (
    <UserText className="mt-1 border-l-2 border-warning pl-2" key={index}>
      {text}
    </UserText>
  );
  return warnings.map(({ code, dropped, unsure = [] }) => {
    const sure = dropped.filter((text) => !unsure.includes(text));
    const isGuess = unsure.length > 0 && sure.length === 0;
    return (
      <Notice key={code} tone="warning" title={t(isGuess ? 'mayDrop' : `${code}.title`)}>
        {!isGuess && t(`${code}.about`)}
        {sure.map(quote)}
        {unsure.length > 0 && <p className={isGuess ? '' : 'mt-2'}>{t('stillThere')}</p>}
        {unsure.map(quote)}
        {code === 'drops_rest' && <div className="mt-2 mb-1">{action}</div>}
      </Notice>
    );
  });
}

/** The store's meter as it would be. */
export function MeterAfter({ target, store, usedAfter }: { target: Target; store: Store; usedAfter: number | null }) {
  const t = useTranslations('pending');
  return (
    <UsageMeter
      label={t(usedAfter === null ? 'meterNow' : 'meterAfter', { file: STORES[target].fileName })}
      entryChars={store.entries.map(countChars)}
      limit={store.limit}
      usedAfter={usedAfter ?? undefined}
    />
  );
}
