import { useQuery } from '@tanstack/react-query';
import { MessageCircle, MessagesSquare } from 'lucide-react';
import { useTranslations } from 'next-intl';
import { trpc } from '../lib/api';
import { useHref, useProfile } from '../lib/profile';
import { AttentionRow } from '../shell/attention-row';
import type { EditorSlotProps, PageFeature } from '../shell/feature';
import { Notice } from '../ui/notice';
import { SessionSettings } from './session-settings';

export const sessionsFeature: PageFeature = {
  nav: { href: '/sessions', icon: MessagesSquare, label: 'sessions' },
  Attention: StaleChats,
  EditorNotice: StillHeld,
  SettingsSection: SessionSettings,
};

function StaleChats() {
  const t = useTranslations('sessions.open');
  const href = useHref();
  const { data } = useQuery(trpc.sessions.openChats.queryOptions({ profile: useProfile() }));
  const stale = data?.chats.filter((chat) => chat.adviseNew) ?? [];
  if (stale.length === 0) return null;
  return (
    <AttentionRow
      icon={MessageCircle}
      href={href('/sessions', { view: 'open' })}
      title={t(stale.some(({ outdated }) => outdated.length > 0) ? 'attentionOutdated' : 'attention', {
        count: stale.length,
      })}
      detail={stale
        .slice(0, 3)
        .map(({ title, name, source, guessed }) =>
          guessed ? t('likelyNamed', { name: title ?? source }) : (title ?? name ?? source),
        )
        .join(', ')}
    />
  );
}

function StillHeld({ profile, target }: EditorSlotProps) {
  const t = useTranslations('sessions.open');
  const href = useHref()('/sessions', { view: 'open' });
  const { data } = useQuery(trpc.sessions.openChats.queryOptions({ profile }));
  const holders = data?.chats.filter(({ outdated }) => outdated.some((entry) => entry.target === target)) ?? [];
  if (holders.length === 0) return null;
  return (
    <Notice button={{ label: t('compare'), href }}>
      {t(holders.some(({ guessed }) => guessed) ? 'likelyHeld' : 'held', { count: holders.length })}
    </Notice>
  );
}
