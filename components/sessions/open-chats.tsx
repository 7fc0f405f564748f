import { MessageCircle } from 'lucide-react';
import { useTranslations } from 'next-intl';
import { transcriptUrl } from '@/server/rules/sessions/links';
import { STORES } from '@/server/rules/targets';
import { Badge } from '../ui/badge';
import { ButtonLink } from '../ui/button';
import { CopyButton } from '../ui/code-block';
import { Notice } from '../ui/notice';
import { CardList, EmptyState, Section } from '../ui/page';
import { RelativeTime } from '../ui/time';
import { ConversationBadges } from './conversation-row';
import { ProblemNotices, PruningNotice } from './notices';
import type { OpenChats } from './types';

type OpenChat = OpenChats['chats'][number];

export function OpenChatList({ chats, pruning, problems }: OpenChats) {
  const t = useTranslations('sessions.open');
  return (
    <div className="flex max-w-4xl flex-col gap-4">
      <ProblemNotices problems={problems} />
      <Section title={t('title')} description={t('about')}>
        {chats.length === 0 ? (
          <EmptyState icon={MessageCircle} title={t('none')} description={t('noneAdvice')} />
        ) : (
          <CardList>
            {chats.map((chat) => (
              <OpenChatRow key={`${chat.store}/${chat.sessionId}`} chat={chat} />
            ))}
          </CardList>
        )}
      </Section>
      <PruningNotice pruning={pruning} />
    </div>
  );
}

function OpenChatRow({ chat }: { chat: OpenChat }) {
  const t = useTranslations('sessions');
  const { title, name, startedAt, lastActiveAt, totalMessages, compactions, promptTokens } = chat;
  const timeOf = (at: string | null) => (at ? <RelativeTime at={at} /> : t('unknownTime'));
  const facts = [
    { label: t('open.started'), value: timeOf(startedAt) },
    { label: t('open.active'), value: timeOf(lastActiveAt) },
    { label: t('open.messages'), value: t('open.number', { value: totalMessages }) },
    { label: t('open.compactions'), value: t('open.number', { value: compactions }) },
    ...(promptTokens ? [{ label: t('open.tokens'), value: t('open.number', { value: promptTokens }) }] : []),
  ];
  return (
    <li className="flex flex-col gap-3 p-4">
      <div className="flex flex-wrap items-center gap-2">
        <h3 className="min-w-0 font-medium wrap-anywhere">{title ?? name ?? t('untitled')}</h3>
        <ConversationBadges conversation={chat} />
        {title && name && <span className="min-w-0 text-[13px] wrap-anywhere text-muted">{name}</span>}
        <ButtonLink size="sm" className="ml-auto" href={transcriptUrl(chat)}>
          {t('open.read')}
        </ButtonLink>
      </div>
      <dl className="flex flex-wrap gap-x-8 gap-y-2">
        {facts.map(({ label, value }) => (
          <div key={label}>
            <dt className="text-xs text-muted">{label}</dt>
            <dd className="tabular-nums">{value}</dd>
          </div>
        ))}
      </dl>
      <Advice chat={chat} />
    </li>
  );
}

function Advice({ chat: { promptKnown, missing, heldBy, sessionId, profile } }: { chat: OpenChat }) {
  const t = useTranslations('sessions.open');
  if (!promptKnown) return <Notice>{t('promptUnknown')}</Notice>;
  if (missing.length === 0) return <Notice tone="success">{t('upToDate')}</Notice>;
  const command = heldBy === 'agent' ? `memdesk sessions new ${sessionId} -p ${profile}` : '/new';
  return (
    <>
      <Notice tone="warning" title={t('lacks', { count: missing.length })}>
        {t(heldBy === 'agent' ? 'startAnew' : 'sendNew')}
        <span className="flex items-center gap-1">
          <code className="font-mono text-[12.5px]">{command}</code>
          <CopyButton text={command} />
        </span>
      </Notice>
      <ul aria-label={t('wouldGain')} className="flex flex-col gap-1.5">
        {missing.map(({ target, text }) => (
          <li key={`${target}/${text}`} className="flex items-start gap-2">
            <Badge className="w-22 justify-center">{STORES[target].fileName}</Badge>
            <span dir="auto" className="min-w-0 user-text">
              {text}
            </span>
          </li>
        ))}
      </ul>
    </>
  );
}
