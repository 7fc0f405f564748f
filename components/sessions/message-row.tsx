import { useQuery } from '@tanstack/react-query';
import { BookmarkPlus, ImageIcon, NotebookText } from 'lucide-react';
import { useFormatter, useTranslations } from 'next-intl';
import { memo, useEffect, type ReactNode } from 'react';
import { ACTIONS } from '@/server/rules/memory/payload';
import type { MemoryCall } from '@/server/rules/sessions/memory-call';
import { isTarget, STORES } from '@/server/rules/targets';
import { trpc } from '../lib/api';
import { cn } from '../lib/cn';
import { withParams } from '../lib/url-state';
import { Button, IconButton, Link } from '../ui/button';
import { Note } from '../ui/rows';
import { Badge, UserText } from '../ui/text';
import { Code, Fold, Found, useReading } from './reading';
import type { TranscriptRow } from './transcript-rows';
import type { Message } from './types';

const CODE_FENCE = /^```[^\n`]*\n([^]*?)\n```[ \t]*$/m;

export const MessageRow = memo(function MessageRow({ row, isCurrent }: { row: TranscriptRow; isCurrent: boolean }) {
  const t = useTranslations('sessions');
  const { matcher, toggled, toggle } = useReading();
  const { id, role, text, context, images, toolCalls, toolName, clipped } = row.message;
  const holdsHit = (folded = '', isCut = false) =>
    isCurrent && matcher !== undefined && (isCut || matcher(folded).marks.length > 0);
  const hasHeading = role !== 'tool' && (text !== '' || images > 0);
  const isWhole = toggled[`${id}/whole`] ?? (isCurrent && matcher !== undefined);
  return (
    <div
      className={cn(
        'group flex flex-col gap-1.5 border-l-2 px-3.5',
        hasHeading ? 'py-2.5' : 'py-1.5',
        role === 'user' && hasHeading && 'bg-sunken/60',
        isCurrent ? 'border-accent' : 'border-transparent',
      )}
    >
      {hasHeading && <Heading message={row.message} />}
      {!hasHeading && row.message.compacted && (
        <Badge className="self-start select-none">{t('transcript.compacted')}</Badge>
      )}
      {context && (
        <Fold
          name={`${id}/context`}
          label={t(`transcript.contexts.${context.kind}`)}
          glimpse={context.text}
          opensItself={context.kind === 'channel' && holdsHit(context.text, clipped)}
        >
          <Whole message={row.message} render={(whole) => <Code text={whole.context?.text ?? ''} />} />
        </Fold>
      )}
      {role === 'tool' ? (
        <Fold name={`${id}`} label={toolName ?? t('roles.tool')} glimpse={text} opensItself={isCurrent}>
          <Whole message={row.message} render={(whole) => <Code text={whole.text} />} />
        </Fold>
      ) : isWhole ? (
        <Whole message={row.message} render={(whole) => <Said text={whole.text} />} />
      ) : (
        <Said text={text} />
      )}
      {role !== 'tool' && clipped && text.endsWith('…') && !isWhole && (
        <Button size="sm" className="self-start" onClick={() => toggle(`${id}/whole`, true)}>
          {t('transcript.showAll')}
        </Button>
      )}
      {images > 0 && (
        <span className="flex items-center gap-1.5 text-[13px] text-muted select-none">
          <ImageIcon />
          {t('transcript.images', { count: images })}
        </span>
      )}
      {toolCalls.map((call, place) => {
        if (call.memory) return <MemoryCallCard key={place} call={call.memory} />;
        const result = row.results.find((candidate) => candidate.id === call.resultId);
        const opensItself = isCurrent && (text === '' || holdsHit(result?.text, result?.clipped && !holdsHit(text)));
        return <FoldedCall key={place} {...{ message: row.message, call, place, result, opensItself }} />;
      })}
    </div>
  );
});

function Heading({ message: { role, at, compacted, text } }: { message: Message }) {
  const t = useTranslations('sessions');
  const format = useFormatter();
  const { onRemember } = useReading();
  return (
    <div className="flex h-5 items-center gap-2 text-xs text-muted select-none">
      <span className="font-semibold text-fg">
        {role === 'user' || role === 'assistant' || role === 'system' ? t(`roles.${role}`) : role}
      </span>
      {at && <time dateTime={at}>{format.dateTime(new Date(at), { dateStyle: 'medium', timeStyle: 'short' })}</time>}
      {compacted && <Badge title={t('transcript.compactedAbout')}>{t('transcript.compacted')}</Badge>}
      {text !== '' && (
        <IconButton
          icon={BookmarkPlus}
          label={t('transcript.rememberMessage')}
          className="ml-auto opacity-0 group-hover:opacity-100 focus-visible:opacity-100 pointer-coarse:opacity-100"
          onClick={() => onRemember({ text })}
        />
      )}
    </div>
  );
}

/** Nothing is read as Markdown or HTML, so nothing can load or run. Fenced code only changes its font. */
function Said({ text }: { text: string }) {
  return text.split(CODE_FENCE).map((part, place) => {
    if (place % 2 === 1) return <Code key={place} text={part} />;
    return (
      part.trim() !== '' && (
        <UserText className="leading-relaxed" key={place}>
          <Found text={part.replace(/^\n+/, '').trimEnd()} />
        </UserText>
      )
    );
  });
}

interface FoldedCallProps {
  message: Message;
  call: Message['toolCalls'][number];
  place: number;
  result?: Message;
  opensItself: boolean;
}

function FoldedCall({ message, call, place, result, opensItself }: FoldedCallProps) {
  const t = useTranslations('sessions.transcript');
  return (
    <Fold name={`${message.id}/${place}`} label={call.name} glimpse={call.arguments} opensItself={opensItself}>
      <Whole message={message} render={(whole) => <Code text={whole.toolCalls[place]?.arguments ?? ''} />} />
      {result ? (
        <Whole message={result} render={(whole) => <Code text={whole.text} />} />
      ) : (
        <Note>{t('noResult')}</Note>
      )}
    </Fold>
  );
}

/** Shows a clipped message until the whole of it has been fetched. */
function Whole({ message, render }: { message: Message; render: (whole: Message) => ReactNode }) {
  const { profile, sessionId, onWhole } = useReading();
  const input = { profile, id: sessionId, messageId: message.id };
  const { data } = useQuery(trpc.sessions.message.queryOptions(input, { enabled: message.clipped === true }));
  useEffect(() => data && onWhole(data.id), [data, onWhole]);
  return render((message.clipped && data) || message);
}

const OUTCOME_TONES = {
  saved: 'success',
  staged: 'warning',
  refused: 'danger',
  declined: 'warning',
  unknown: 'neutral',
} as const;

/** What the tool answered at the time. The entry may have changed since. */
function MemoryCallCard({ call: { outcome, target, operations, error, pendingId } }: { call: MemoryCall }) {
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
