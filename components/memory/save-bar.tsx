import { useTranslations } from 'next-intl';
import type { ReactNode } from 'react';
import type { Target } from '@/server/rules/targets';
import { trpc, useAction } from '../lib/api';
import { cn } from '../lib/cn';
import { useHotkeys } from '../lib/keyboard';
import { useProfile } from '../lib/profile';
import { setUrlParams } from '../lib/url-state';
import { Button } from '../ui/button';
import { ErrorNotice, Notice } from '../ui/notice';
import { blocksSaving } from './draft';
import { useUndoToast } from './history/use-undo-toast';
import type { Draft } from './use-draft';

interface SaveBarProps {
  target: Target;
  draft: Draft;
  /** How far past the limit the draft would grow the store. */
  over: number;
  roomButton: ReactNode;
}

/** Saves the whole draft as one batch. */
export function SaveBar({ target, draft, over, roomButton }: SaveBarProps) {
  const t = useTranslations('memory.save');
  const profile = useProfile();
  const announce = useUndoToast();
  const { operations, edits, conflicts } = draft;
  const saving = useAction(trpc.memory.save, { inlineError: true });
  const blockers = draft.rows.filter(blocksSaving);
  const canSave = operations.length > 0 && !draft.blocked && over <= 0;

  async function save() {
    if (!canSave || saving.isPending) return;
    // Awaited, not a callback: the draft must be cleared even if the user has moved to another page by then.
    const result = await saving.mutateAsync({ profile, target, operations }).catch(() => undefined);
    if (!result) return;
    draft.markSaved();
    announce(t('saved'), profile, result.revision);
  }

  function discard() {
    draft.discard(edits);
    saving.reset();
  }

  /** The card may be off the screen, or behind another view. */
  function showBlocker() {
    const card = document.getElementById(blockers[0]?.key ?? '');
    if (!card) return setUrlParams({ view: undefined }, 'push');
    card.scrollIntoView({ block: 'center' });
    card.querySelector<HTMLElement>('textarea, button')?.focus({ preventScroll: true });
  }

  useHotkeys({ 'mod+s': () => void save(), 'mod+enter': () => void save() });
  if (operations.length === 0 && conflicts === 0) return null;

  let status: ReactNode = t('unsaved', { count: operations.length });
  if (draft.blocked) {
    status = (
      <button
        type="button"
        className="py-1 text-left font-medium text-warning underline underline-offset-3"
        onClick={showBlocker}
      >
        {conflicts > 0 ? t('conflicts', { count: conflicts }) : t('faults', { count: blockers.length })}
      </button>
    );
  } else if (over > 0) status = <span className="font-medium text-danger">{t('mustGo', { count: over })}</span>;
  return (
    <section
      aria-label={t('draft')}
      className="sticky bottom-3 z-20 flex flex-col gap-2 rounded-xl border border-line-strong bg-surface p-2 shadow-lg"
    >
      <ErrorNotice error={saving.error} />
      {draft.unstored && <Notice tone="warning">{t('unstored')}</Notice>}
      <div className="flex items-center gap-2 pl-2">
        <div className="flex min-w-0 flex-1 flex-wrap items-center gap-x-3 gap-y-1">
          {/* On a phone a second row would cover the line being typed, and the meter gives the same figure. */}
          <p className={cn(over > 0 && !draft.blocked && 'max-sm:sr-only')}>{status}</p>
          {over > 0 && roomButton}
        </div>
        <Button variant="ghost" onClick={discard}>
          {t('discard')}
        </Button>
        <Button
          variant="primary"
          title={t('shortcut')}
          disabled={!canSave}
          busy={saving.isPending}
          onClick={() => void save()}
        >
          {t('save')}
        </Button>
      </div>
    </section>
  );
}
