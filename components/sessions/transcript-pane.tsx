import { useMutation, useQuery } from '@tanstack/react-query';
import { Download, FileJson, FileText, Trash2, X } from 'lucide-react';
import { useFormatter, useTranslations } from 'next-intl';
import { useEffect, useLayoutEffect, useRef } from 'react';
import { toast } from 'sonner';
import { queryClient, trpc } from '../lib/api';
import { downloadText } from '../lib/download';
import { useHotkeys } from '../lib/keyboard';
import { useErrorToast } from '../lib/problems';
import { IconButton } from '../ui/button';
import { ConfirmDialog, DialogButton } from '../ui/dialog';
import { Menu, MenuItem } from '../ui/menu';
import { ErrorNotice, Skeleton } from '../ui/notice';
import { ConversationBadges, conversationLinks } from './conversation-row';
import { TranscriptView } from './transcript-view';
import type { Conversation } from './types';
import { closeTranscript, type Selection } from './use-filters';

export function TranscriptPane({ selection: { profile, sessionId, messageId } }: { selection: Selection }) {
  const t = useTranslations('sessions');
  const common = useTranslations('common');
  const { data, error, refetch } = useQuery(trpc.sessions.transcript.queryOptions({ profile, id: sessionId }));
  const pane = useFillHeight();
  useHotkeys({ Escape: closeTranscript });
  useEffect(() => () => focusRow(sessionId), [sessionId]);
  const title = data ? (data.conversation.title ?? t('untitled')) : sessionId;
  return (
    <section
      ref={pane}
      aria-label={t('transcript.title')}
      className="sticky top-4 flex min-h-96 min-w-0 flex-col rounded-lg border bg-surface"
    >
      <div className="flex flex-wrap items-center gap-1 border-b py-2.5 pr-2 pl-4">
        <h2 dir="auto" title={title} className="min-w-0 flex-1 truncate font-semibold">
          {title}
        </h2>
        {data && data.conversation.store !== 'hermes' && (
          <DeleteButton profile={profile} sessionId={data.conversation.sessionId} />
        )}
        {data && <ExportMenu conversation={data.conversation} />}
        <IconButton icon={X} label={t('transcript.close')} onClick={closeTranscript} />
        {data && <About conversation={data.conversation} />}
      </div>
      <ErrorNotice className="m-3" error={error} button={{ label: common('retry'), onClick: () => void refetch() }} />
      {data && <TranscriptView transcript={data} messageId={messageId} />}
      {!data && !error && (
        <div className="p-4">
          <Skeleton />
        </div>
      )}
    </section>
  );
}

/** On a phone, the list was hidden meanwhile, so this also brings back the reader's place in it. */
function focusRow(sessionId: string): void {
  if (document.activeElement !== document.body) return;
  conversationLinks()
    .find(({ dataset }) => dataset.conversation === sessionId)
    ?.focus();
}

function About({ conversation }: { conversation: Conversation }) {
  const t = useTranslations('sessions');
  const format = useFormatter();
  const { startedAt, model, sessionId } = conversation;
  return (
    <p className="flex w-full min-w-0 flex-wrap items-center gap-x-2.5 gap-y-1 text-xs text-muted">
      <ConversationBadges conversation={conversation} />
      <span>
        {startedAt
          ? format.dateTime(new Date(startedAt), { dateStyle: 'medium', timeStyle: 'short' })
          : t('unknownTime')}
      </span>
      {model && <span className="max-w-56 truncate">{model}</span>}
      <span className="max-w-64 truncate font-mono select-all max-sm:hidden">{sessionId}</span>
    </p>
  );
}

function ExportMenu({ conversation: { profile, sessionId } }: { conversation: Conversation }) {
  const t = useTranslations('sessions.transcript');
  const download = useMutation({
    mutationFn: (format: 'markdown' | 'jsonl') =>
      queryClient.fetchQuery(trpc.sessions.export.queryOptions({ profile, id: sessionId, format }, { gcTime: 0 })),
    onSuccess: ({ fileName, content }) => downloadText(fileName, content),
    onError: useErrorToast(),
  });
  const trigger = <IconButton icon={Download} label={t('export')} busy={download.isPending} />;
  return (
    <Menu trigger={trigger}>
      <MenuItem icon={FileText} onSelect={() => download.mutate('markdown')}>
        {t('asMarkdown')}
      </MenuItem>
      <MenuItem icon={FileJson} onSelect={() => download.mutate('jsonl')}>
        {t('asJsonl')}
      </MenuItem>
    </Menu>
  );
}

/** For a session that was recorded or imported here. */
function DeleteButton({ profile, sessionId }: { profile: string; sessionId: string }) {
  const t = useTranslations('agents.deleting');
  // Not `useAction`, which would first reload the transcript that has just gone.
  const deletion = useMutation(
    trpc.agents.sessions.delete.mutationOptions({
      onSuccess() {
        toast.success(t('done'));
        closeTranscript();
        void queryClient.invalidateQueries();
      },
    }),
  );
  const question = (close: () => void) => (
    <ConfirmDialog
      danger
      title={t('title')}
      description={t('about')}
      label={t('confirm')}
      action={deletion}
      onConfirm={() => deletion.mutate({ profile, id: sessionId }, { onSuccess: close })}
      onClose={close}
    />
  );
  return <DialogButton variant="ghost" size="icon" icon={Trash2} aria-label={t('title')} dialog={question} />;
}

const BOTTOM_GAP_PX = 28;

/** Makes a sticky element reach the bottom of the window, whatever banners are above it and however far the page has scrolled. */
function useFillHeight() {
  const ref = useRef<HTMLElement>(null);
  useLayoutEffect(() => {
    const element = ref.current;
    if (!element) return;
    const fit = () => {
      const top = Math.max(element.getBoundingClientRect().top, 0);
      element.style.height = `${window.innerHeight - top - BOTTOM_GAP_PX}px`;
    };
    // Alone on a narrow screen, it would otherwise open wherever the list had been scrolled to.
    if (element.offsetWidth === element.parentElement?.offsetWidth) window.scrollTo(0, 0);
    fit();
    const listening = new AbortController();
    for (const type of ['scroll', 'resize']) window.addEventListener(type, fit, { signal: listening.signal });
    // A banner that appears above it changes the size of <main>. Resizing inside the observer would be a loop.
    const observer = new ResizeObserver(() => requestAnimationFrame(fit));
    observer.observe(element.closest('main') ?? document.body);
    return () => {
      listening.abort();
      observer.disconnect();
    };
  }, []);
  return ref;
}
