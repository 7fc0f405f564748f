import { Check } from 'lucide-react';
import { useTranslations } from 'next-intl';
import { useEffect, useRef, useState } from 'react';
import { reviewProposal } from '@/server/rules/pending/review';
import type { Target } from '@/server/rules/targets';
import { isComposing, useHotkeys } from '../lib/keyboard';
import { EntryChanges } from '../memory/text-diff';
import { Button } from '../ui/button';
import { Kbd } from '../ui/text';
import { keepTheRest, needsAim, toOperations, type Amendment, type Part } from './amendment';
import { ReviewFooter } from './item-review';
import type { Item, Store } from './items';
import { PartEditor } from './part-editor';
import { Caption } from './record-parts';
import { LossNotices, MeterAfter, ReasonNotice } from './review-notices';
import { RoomEditor } from './room-editor';
import type { Decisions } from './use-decisions';

interface ItemEditorProps {
  item: Item;
  target: Target;
  store: Store;
  amendment: Amendment;
  decisions: Decisions;
  onChange: (amendment: Amendment) => void;
  onDiscard: () => void;
}

/** Edits a proposal, and other entries with it, judged at each keystroke by the rules that the server will apply. */
export function ItemEditor({ item, target, store, amendment, decisions, onChange, onDiscard }: ItemEditorProps) {
  const t = useTranslations('pending.editor');
  const { entries, limit, release } = store;
  const { parts, room } = amendment;
  const operations = toOperations(amendment, entries);
  const isAimed = operations.length > 0 && !parts.some((part) => needsAim(part, entries));
  const review = isAimed
    ? reviewProposal(entries, { target, operations, batch: operations.length > 1 }, { limit, release })
    : undefined;
  const canApprove = review?.status === 'ready' && !store.problem;

  // Once shown it stays, or it would vanish under the hand that has just made enough room.
  const [showsRoom, setShowsRoom] = useState(room.size > 0);
  if (!showsRoom && review?.status === 'over_budget') setShowsRoom(true);

  const root = useRef<HTMLDivElement>(null);
  useEffect(() => {
    const field = root.current?.querySelector<HTMLElement>('textarea, select');
    field?.focus();
    if (field instanceof HTMLTextAreaElement) field.setSelectionRange(field.value.length, field.value.length);
  }, []);
  const approve = () => canApprove && decisions.approve(item, { operations });
  useHotkeys({ 'mod+enter': approve, Escape: onDiscard });
  const changePart = (index: number, part: Part) => onChange({ room, parts: parts.with(index, part) });
  const keepButton = (
    <Button size="sm" onClick={() => onChange(keepTheRest(amendment))}>
      {t('keep')}
    </Button>
  );

  return (
    <>
      <div
        ref={root}
        className="flex flex-col gap-4 p-4 lg:**:scroll-mb-32"
        onKeyDown={(event) => {
          // The first Escape only leaves the field, so that a slip does not throw the edit away.
          if (event.key !== 'Escape' || isComposing(event) || !(event.target instanceof HTMLElement)) return;
          if (!event.target.matches('textarea, select')) return;
          event.preventDefault();
          event.target.blur();
        }}
      >
        {parts.map((part, index) => (
          <PartEditor
            key={index}
            part={part}
            entries={entries}
            closest={item.closest}
            canSkip={parts.length > 1}
            onChange={(next) => changePart(index, next)}
          />
        ))}
        {/* The meter tells of an overflow. A notice that came and went would move the list under the pointer. */}
        <ReasonNotice
          status="blocked"
          reason={store.problem ?? (review?.status === 'over_budget' ? undefined : review?.reason)}
        />
        <LossNotices warnings={review?.warnings ?? []} action={keepButton} />
        {showsRoom && (
          <RoomEditor
            entries={entries.filter((entry) => !parts.some(({ aim }) => aim === entry))}
            room={room}
            onChange={(next) => onChange({ parts, room: next })}
          />
        )}
        {review?.changes.some(({ before }) => before !== undefined) && (
          <div className="flex flex-col gap-1.5">
            <Caption>{t('result')}</Caption>
            <EntryChanges changes={review.changes} />
          </div>
        )}
      </div>
      <ReviewFooter meter={<MeterAfter target={target} store={store} usedAfter={review?.usedAfter ?? null} />}>
        <Button variant="primary" disabled={!canApprove} busy={decisions.approving} once onClick={approve}>
          <Check />
          {t('approve')}
          <Kbd aria-hidden>{/Mac|iP/.test(navigator.userAgent) ? '⌘ Enter' : 'Ctrl Enter'}</Kbd>
        </Button>
        <Button variant="ghost" onClick={onDiscard}>
          {t('cancel')}
        </Button>
      </ReviewFooter>
    </>
  );
}
