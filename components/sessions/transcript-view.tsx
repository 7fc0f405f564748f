import { useQuery } from '@tanstack/react-query';
import { BookmarkPlus, ChevronDown, ChevronUp } from 'lucide-react';
import { useTranslations } from 'next-intl';
import { useDeferredValue, useEffect, useMemo, useRef, useState, type RefObject } from 'react';
import { createMatcher } from '@/server/rules/sessions/search/highlight';
import { MAX_QUERY_CHARS, parseQuery } from '@/server/rules/sessions/search/query';
import { trpc } from '../lib/api';
import { isComposing, useHotkeys } from '../lib/keyboard';
import { setUrlParams, useUrlParam } from '../lib/url-state';
import { Button, IconButton } from '../ui/button';
import { SearchInput } from '../ui/fields';
import { Notice } from '../ui/notice';
import { MessageList } from './message-list';
import { RememberDialog } from './remember-dialog';
import { findHitRows, placeOfMessage, toRows } from './transcript-rows';
import type { Excerpt, Transcript } from './types';
import { useSettled } from './use-filters';

export function TranscriptView({ transcript, messageId }: { transcript: Transcript; messageId?: number }) {
  const t = useTranslations('sessions.transcript');
  const { conversation, messages } = transcript;
  const [q] = useUrlParam('q');
  const [ownFind] = useUrlParam('find');
  const find = ownFind === '' ? q : ownFind.trimStart();
  const sought = useDeferredValue(find.slice(0, MAX_QUERY_CHARS));
  const { profile, sessionId } = conversation;
  const toolOutput = useQuery(trpc.sessions.indexStatus.queryOptions({ profile })).data?.toolOutput;

  const rows = useMemo(() => toRows(messages), [messages]);
  const matcher = useMemo(() => (sought.trim() ? createMatcher(parseQuery(sought)) : undefined), [sought]);
  // Only the server can look at the rest of a clipped text.
  const isClipped = messages.some(({ clipped, role }) => clipped && (role !== 'tool' || toolOutput));
  const foundByServer = useQuery(
    trpc.sessions.hits.queryOptions(
      { profile, id: sessionId, q: useSettled(sought) },
      { enabled: isClipped && matcher !== undefined, trpc: { abortOnUnmount: true } },
    ),
  ).data?.hits;
  const hits = useMemo(
    () => (matcher ? findHitRows(rows, matcher, toolOutput ?? false, new Set(foundByServer)) : []),
    [rows, matcher, toolOutput, foundByServer],
  );
  const named = useMemo(() => placeOfMessage(rows, messageId), [rows, messageId]);
  const current = named === -1 ? (hits[0] ?? -1) : named;

  const body = useRef<HTMLDivElement>(null);
  const selected = useSelectedText(body);
  const [remembering, setRemembering] = useState<Excerpt>();

  function step(direction: 1 | -1) {
    const onward = direction === 1 ? hits.find((place) => place > current) : hits.findLast((place) => place < current);
    const row = rows[onward ?? hits.at(direction === 1 ? 0 : -1) ?? -1];
    if (row) setUrlParams({ message: row.message.id });
  }
  useHotkeys({
    n: () => step(1),
    p: () => step(-1),
    r: selected ? () => setRemembering({ text: selected }) : undefined,
  });

  return (
    <>
      <div className="flex items-center gap-1 border-b py-1.5 pr-2 pl-4">
        <SearchInput
          className="flex-1"
          label={t('find')}
          value={find}
          // A space stands for an emptied box, which must not fall back to the list's query.
          onValue={(text) => setUrlParams({ find: text || (q && ' '), message: undefined })}
          onKeyDown={(event) => {
            if (event.key === 'Enter' && !isComposing(event)) step(event.shiftKey ? -1 : 1);
          }}
        />
        <span role="status" className="px-1.5 text-xs whitespace-nowrap text-muted tabular-nums">
          {matcher &&
            t(hits.includes(current) ? 'position' : 'hitCount', {
              place: hits.indexOf(current) + 1,
              count: hits.length,
            })}
        </span>
        <IconButton icon={ChevronUp} label={t('previous')} disabled={hits.length === 0} onClick={() => step(-1)} />
        <IconButton icon={ChevronDown} label={t('next')} disabled={hits.length === 0} onClick={() => step(1)} />
      </div>
      {messageId !== undefined && named === -1 && <Notice className="m-3">{t('messageGone')}</Notice>}
      {rows.length === 0 && <p className="p-6 text-center text-muted">{t('empty')}</p>}
      <div ref={body} className="relative min-h-0 flex-1">
        <MessageList
          conversation={conversation}
          rows={rows}
          current={current}
          matcher={matcher}
          onRemember={setRemembering}
        />
        {selected && (
          <Button
            icon={BookmarkPlus}
            variant="primary"
            className="absolute bottom-4 left-1/2 -translate-x-1/2 shadow-lg select-none"
            // Pressing it would otherwise clear the selection, and with that the button.
            onMouseDown={(event) => event.preventDefault()}
            onClick={() => setRemembering({ text: selected })}
          >
            {t('remember')}
          </Button>
        )}
      </div>
      {remembering && <RememberDialog profile={profile} note={remembering} onClose={() => setRemembering(undefined)} />}
    </>
  );
}

function useSelectedText(within: RefObject<HTMLElement | null>): string {
  const [text, setText] = useState('');
  useEffect(() => {
    const update = () => {
      const selection = document.getSelection();
      const isInside =
        selection && within.current?.contains(selection.anchorNode) && within.current.contains(selection.focusNode);
      setText(isInside ? selection.toString().trim() : '');
    };
    document.addEventListener('selectionchange', update);
    return () => document.removeEventListener('selectionchange', update);
  }, [within]);
  return text;
}
