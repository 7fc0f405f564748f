import { MessageCircle } from 'lucide-react';
import { useFormatter, useTranslations } from 'next-intl';
import type { ReactNode } from 'react';
import { transcriptUrl } from '@/server/rules/sessions/links';
import { STORES, TARGETS } from '@/server/rules/targets';
import { cn } from '../lib/cn';
import { ButtonLink } from '../ui/button';
import { Notice } from '../ui/notice';
import { CardList, EmptyState, Section } from '../ui/page';
import { Mono, Note } from '../ui/rows';
import { Badge, CopyButton, RelativeTime } from '../ui/text';
import { ConversationBadges } from './conversation-row';
import { ProblemNotices, PruningNotice } from './notices';
import type { OpenChats } from './types';

type OpenChat = OpenChats['chats'][number];

export function OpenChatList({ chats, otherTerminals, pruning, problems }: OpenChats) {
  const t = useTranslations('sessions.open');
  return (
    <div className="flex flex-col gap-4">
      <ProblemNotices problems={problems} />
      <Section title={t('title')} description={t('about')}>
        {chats.length + otherTerminals === 0 && (
          <EmptyState icon={MessageCircle} title={t('none')} description={t('noneAdvice')} />
        )}
        {chats.length > 0 && (
          <CardList>
            {chats.map((chat) => (
              <OpenChatRow key={`${chat.store}/${chat.sessionId}`} chat={chat} />
            ))}
          </CardList>
        )}
        {otherTerminals > 0 && <Notice>{t('otherTerminals', { count: otherTerminals })}</Notice>}
      </Section>
      <PruningNotice pruning={pruning} />
    </div>
  );
}

function OpenChatRow({ chat }: { chat: OpenChat }) {
  const t = useTranslations('sessions');
  const format = useFormatter();
  const { title, name, startedAt, lastActiveAt, totalMessages, compactions, promptTokens } = chat;
  const timeOf = (at: string | null) => (at ? <RelativeTime at={at} /> : t('unknownTime'));
  const fact = (label: string, value: ReactNode) => (
    <div className="nth-5:col-span-2">
      <dt className="text-xs text-muted">{label}</dt>
      <dd className="tabular-nums">{value}</dd>
    </div>
  );
  return (
    <li className="flex flex-col gap-3 p-4">
      <div className="flex flex-wrap items-center gap-2">
        <h3 className="min-w-0 font-medium wrap-anywhere">{title ?? name ?? t('untitled')}</h3>
        <ConversationBadges conversation={chat} />
        {chat.guessed && <Badge>{t('open.likely')}</Badge>}
        {title && name && <span className="min-w-0 text-[13px] wrap-anywhere text-muted">{name}</span>}
        <ButtonLink size="sm" className="ml-auto" href={transcriptUrl(chat)}>
          {t('open.read')}
        </ButtonLink>
      </div>
      {chat.guessed && <Note>{t(chat.heldBy === 'gateway' ? 'open.likelyApi' : 'open.likelyProcess')}</Note>}
      <dl className="grid grid-cols-3 gap-x-3 gap-y-2 sm:flex sm:flex-wrap sm:gap-x-8">
        {fact(t('open.started'), timeOf(startedAt))}
        {fact(t('open.active'), timeOf(lastActiveAt))}
        {fact(t('open.messages'), format.number(totalMessages))}
        {fact(t('open.compactions'), format.number(compactions))}
        {promptTokens ? fact(t('open.tokens'), format.number(promptTokens)) : null}
      </dl>
      <Advice chat={chat} />
    </li>
  );
}

function Advice({ chat }: { chat: OpenChat }) {
  const t = useTranslations('sessions.open');
  const { promptKnown, adviseNew, missing, outdated, heldBy, sessionId, profile } = chat;
  if (!promptKnown) return <Notice>{t(chat.totalMessages === 0 ? 'noTurn' : 'promptUnknown')}</Notice>;
  if (!adviseNew) return <Notice tone="success">{t('upToDate')}</Notice>;
  const command = heldBy === 'agent' ? `memdesk sessions new ${sessionId} -p ${profile}` : '/new';
  const findings = (
    <>
      {outdated.length > 0 && <span className="block">{t('stillHas', { count: outdated.length })}</span>}
      {missing.length > 0 && t('lacks', { count: missing.length })}
    </>
  );
  return (
    <>
      <Notice tone="warning" title={findings}>
        {t(heldBy === 'agent' ? 'startAnew' : 'sendNew')}
        <span className="flex items-center gap-1">
          <Mono className="min-w-0">{command}</Mono>
          <CopyButton text={command} />
        </span>
      </Notice>
      <Entries label="goneFrom" entries={outdated} />
      <Entries label="wouldGain" entries={missing} />
    </>
  );
}

function Entries({ label, entries }: { label: 'goneFrom' | 'wouldGain'; entries: OpenChat['missing'] }) {
  const t = useTranslations('sessions.open');
  return TARGETS.map((target) => {
    const own = entries.filter((entry) => entry.target === target);
    if (own.length === 0) return null;
    const heading = t(label, { file: STORES[target].fileName });
    return (
      <div key={target} className="flex flex-col gap-1.5">
        <h4 className="text-xs text-muted">{heading}</h4>
        <ul aria-label={heading} className="flex flex-col gap-2">
          {own.map(({ text }) => (
            <li
              key={text}
              dir="auto"
              className={cn(
                'border-l-2 pl-3 user-text',
                label === 'goneFrom' ? 'border-warning' : 'border-line-strong',
              )}
            >
              {text}
            </li>
          ))}
        </ul>
      </div>
    );
  });
}
