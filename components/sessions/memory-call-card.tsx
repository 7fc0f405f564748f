import { NotebookText } from 'lucide-react';
import { useTranslations } from 'next-intl';
import { ACTIONS } from '@/server/rules/memory/payload';
import type { MemoryCall } from '@/server/rules/sessions/memory-call';
import { isTarget, STORES } from '@/server/rules/targets';
import { withParams } from '../lib/url-state';
import { Button, Link } from '../ui/button';
import { Badge } from '../ui/text';
import { Found, useReading } from './reading';

const OUTCOME_TONES = {
  saved: 'success',
  staged: 'warning',
  refused: 'danger',
  declined: 'warning',
  unknown: 'neutral',
} as const;

/** What the tool answered at the time. The entry may have changed since. */
export function MemoryCallCard({ call: { outcome, target, operations, error, pendingId } }: { call: MemoryCall }) {
  const t = useTranslations('sessions.memoryCall');
  const { profile, onRemember } = useReading();
  const proposed = operations.flatMap(({ content }) => content ?? []).join('\n');
  return (
    <div className="flex flex-col gap-1.5 rounded-lg border px-3 py-2">
      <div className="flex min-h-6 flex-wrap items-center gap-2 text-[13px] select-none">
        <NotebookText className="text-muted" />
        <span className="min-w-0 font-medium wrap-anywhere">{isTarget(target) ? STORES[target].fileName : target}</span>
        <Badge tone={OUTCOME_TONES[outcome]}>{t(`outcomes.${outcome}`)}</Badge>
        {outcome === 'staged' && (
          <Link className="ml-auto link" href={withParams('/pending', { profile, id: pendingId })}>
            {t('review')}
          </Link>
        )}
        {outcome !== 'saved' && outcome !== 'staged' && proposed !== '' && (
          <Button
            size="sm"
            className="ml-auto"
            onClick={() => onRemember({ text: proposed, target: isTarget(target) ? target : undefined })}
          >
            {t('draft')}
          </Button>
        )}
      </div>
      {operations.map(({ action, content, oldText }, place) => {
        const known = ACTIONS.find((name) => name === action);
        return (
          <p key={place} className="user-text">
            <span className="mr-2 text-[13px] text-muted select-none">{known ? t(`actions.${known}`) : action}</span>
            {oldText && (
              <del className="mr-2 text-muted">
                <Found text={oldText} />
              </del>
            )}
            {content && <Found text={content} />}
          </p>
        );
      })}
      {error && <p className="line-clamp-3 text-[13px] wrap-anywhere text-danger">{error}</p>}
    </div>
  );
}
