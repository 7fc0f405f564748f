import { useFormatter, useNow, useTranslations } from 'next-intl';
import { useSearchParams } from 'next/navigation';
import type { KeyboardEvent, MouseEvent, ReactNode } from 'react';
import { cn } from '../lib/cn';
import { useHotkeys } from '../lib/keyboard';
import { useProfile } from '../lib/profile';
import { setUrlParams, withParams } from '../lib/url-state';
import { CardList } from '../ui/page';
import { Badge, RelativeTime } from '../ui/text';
import { Marked } from './reading';
import type { Conversation, Hit } from './types';
import { useSelection } from './use-filters';

const WEEK_MS = 7 * 86_400_000;

export function conversationLinks(): HTMLElement[] {
  return [...document.querySelectorAll<HTMLElement>('a[data-conversation]')];
}

export function ConversationList({ label, children }: { label: string; children: ReactNode }) {
  function move(step: number) {
    const links = conversationLinks();
    const focused = links.findIndex((link) => link === document.activeElement);
    const from = focused === -1 ? links.findIndex((link) => link.ariaCurrent) : focused;
    links[Math.max(from + step, 0)]?.focus();
  }
  function moveByArrow(event: KeyboardEvent) {
    if (event.key !== 'ArrowDown' && event.key !== 'ArrowUp') return;
    event.preventDefault();
    move(event.key === 'ArrowDown' ? 1 : -1);
  }
  useHotkeys({ j: () => move(1), k: () => move(-1) });
  return (
    <CardList aria-label={label} className="overflow-hidden" onKeyDown={moveByArrow}>
      {children}
    </CardList>
  );
}

interface ConversationRowProps {
  conversation: Conversation;
  count: string;
  preview?: string;
  hits?: Hit[];
  /** What to mark in the transcript, when that is not the query as typed. */
  find?: string;
}

export function ConversationRow({ conversation, count, preview, hits = [], find }: ConversationRowProps) {
  const t = useTranslations('sessions');
  const parameters = useSearchParams();
  const selection = useSelection();
  const { profile, sessionId, sessionIds, title, lastActiveAt } = conversation;
  const isElsewhere = profile !== useProfile();
  const isOpen = selection?.profile === profile && sessionIds.includes(selection.sessionId);
  const target = { session: sessionId, in: isElsewhere ? profile : undefined, message: hits[0]?.messageId, find };
  const time = hits[0]?.at ?? lastActiveAt;
  const titleHit = hits.find((hit) => hit.role === 'title');

  function open(event: MouseEvent) {
    if (event.metaKey || event.ctrlKey || event.shiftKey) return;
    event.preventDefault();
    setUrlParams(target, 'push');
  }

  return (
    <li>
      <a
        data-conversation={sessionId}
        href={withParams(`/sessions?${parameters.toString()}`, target)}
        aria-current={isOpen || undefined}
        className={cn(
          'flex flex-col gap-1 px-3.5 py-2.5 -outline-offset-2',
          isOpen ? 'bg-accent-soft' : 'hover:bg-sunken',
        )}
        onClick={open}
      >
        <span className="flex items-baseline gap-3">
          <span className="min-w-0 flex-1 truncate font-medium" dir="auto">
            {titleHit ? (
              <Marked text={titleHit.snippet} marks={titleHit.marks} />
            ) : (
              (title ?? (preview || <span className="text-muted">{t('untitled')}</span>))
            )}
          </span>
          <span className="text-xs text-muted">{time ? <When at={time} /> : t('unknownTime')}</span>
        </span>
        {title && preview && <span className="truncate text-[13px] text-muted">{preview}</span>}
        {hits.map(
          ({ messageId, role, snippet, marks }) =>
            role !== 'title' && (
              <span key={`${messageId}/${role}`} className="line-clamp-2 text-[13px] wrap-anywhere">
                <span className="mr-1.5 text-muted">{t(`roles.${role}`)}</span>
                <Marked text={snippet} marks={marks} />
              </span>
            ),
        )}
        <span className="flex flex-wrap items-center gap-x-2 gap-y-1 text-xs text-muted">
          <ConversationBadges conversation={conversation} />
          {count}
        </span>
      </a>
    </li>
  );
}

/** A month of daily jobs would all be "1 month ago". */
function When({ at }: { at: string }) {
  const format = useFormatter();
  const now = useNow();
  const date = new Date(at);
  if (now.getTime() - date.getTime() < WEEK_MS) return <RelativeTime at={at} />;
  const year = date.getFullYear() === now.getFullYear() ? undefined : 'numeric';
  return (
    <time dateTime={at} className="whitespace-nowrap">
      {format.dateTime(date, { year, month: 'short', day: 'numeric' })}
    </time>
  );
}

export function ConversationBadges({ conversation }: { conversation: Conversation }) {
  const { profile, source, kind, archived, store } = conversation;
  const t = useTranslations('sessions');
  const current = useProfile();
  return (
    <>
      {profile !== current && <Badge tone="accent">{profile}</Badge>}
      <Badge className="block max-w-40 truncate leading-5">{source}</Badge>
      {kind === 'subagent' && source !== 'subagent' && <Badge>{t('subagent')}</Badge>}
      {archived && <Badge>{t('archived')}</Badge>}
      {store === 'archive' && <Badge title={t('archive.badgeAbout')}>{t('archive.badge')}</Badge>}
    </>
  );
}
