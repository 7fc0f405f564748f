import { useVirtualizer } from '@tanstack/react-virtual';
import { useTranslations } from 'next-intl';
import { useCallback, useEffect, useMemo, useRef, useState } from 'react';
import type { Matcher } from '@/server/rules/sessions/search/highlight';
import { MessageRow } from './message-row';
import { ReadingContext } from './reading';
import { placeOfMessage, type TranscriptRow } from './transcript-rows';
import type { Conversation, Excerpt } from './types';

const ESTIMATED_ROW_PX = 84;
/** Rows above the target are measured as they appear, which moves it. By now they have been. */
const SETTLE_MS = 150;

interface MessageListProps {
  conversation: Conversation;
  rows: TranscriptRow[];
  /** The row to show and pick out, or -1. */
  current: number;
  matcher?: Matcher;
  onRemember: (note: Excerpt) => void;
}

/** Only the rows in view exist, so a conversation's length does not matter. */
export function MessageList({ conversation, rows, current, matcher, onRemember }: MessageListProps) {
  const t = useTranslations('sessions.transcript');
  const scroller = useRef<HTMLDivElement>(null);
  // eslint-disable-next-line react-hooks/incompatible-library -- the React compiler is not in use
  const virtualizer = useVirtualizer({
    count: rows.length,
    getScrollElement: () => scroller.current,
    estimateSize: () => ESTIMATED_ROW_PX,
    getItemKey: useCallback((place: number) => rows[place]?.message.id ?? place, [rows]),
    overscan: 8,
  });

  useEffect(() => {
    if (current === -1) return;
    virtualizer.scrollToIndex(current, { align: 'center' });
    const timer = setTimeout(() => revealMark(scroller.current), SETTLE_MS);
    return () => clearTimeout(timer);
  }, [current, virtualizer]);

  const currentRow = rows[current];
  const onWhole = useCallback(
    (messageId: number) => {
      if (currentRow && matcher && placeOfMessage([currentRow], messageId) === 0)
        setTimeout(() => revealMark(scroller.current), SETTLE_MS);
    },
    [currentRow, matcher],
  );

  // Kept here, because a row that scrolls out of view forgets its own state.
  const [toggled, setToggled] = useState<Record<string, boolean>>({});
  const toggle = useCallback((key: string, isOpen: boolean) => setToggled((all) => ({ ...all, [key]: isOpen })), []);
  const { profile, sessionId } = conversation;
  const reading = useMemo(
    () => ({ profile, sessionId, matcher, onRemember, onWhole, toggled, toggle }),
    [profile, sessionId, matcher, onRemember, onWhole, toggled, toggle],
  );

  return (
    <ReadingContext value={reading}>
      <div
        ref={scroller}
        role="group"
        aria-label={t('messages')}
        tabIndex={0}
        className="h-full overflow-y-auto rounded-b-lg -outline-offset-2"
      >
        <ol className="relative" style={{ height: virtualizer.getTotalSize() }}>
          {virtualizer.getVirtualItems().map(({ key, index, start }) => {
            const row = rows[index];
            return (
              <li
                key={key}
                ref={virtualizer.measureElement}
                data-index={index}
                aria-current={index === current || undefined}
                aria-posinset={index + 1}
                aria-setsize={rows.length}
                className="absolute inset-x-0 top-0"
                style={{ transform: `translateY(${start}px)` }}
              >
                {row && <MessageRow row={row} isCurrent={index === current} />}
              </li>
            );
          })}
        </ol>
      </div>
    </ReadingContext>
  );
}

/** In a message taller than the pane, the middle may be nowhere near the word. */
function revealMark(scroller: HTMLElement | null): void {
  const target = scroller?.querySelector('[aria-current] mark') ?? scroller?.querySelector('[aria-current]');
  if (!scroller || !target) return;
  const offset = target.getBoundingClientRect().top - scroller.getBoundingClientRect().top;
  if (offset < 0 || offset > scroller.clientHeight - 40) scroller.scrollTop += offset - scroller.clientHeight / 3;
}
