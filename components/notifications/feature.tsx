import { useQuery } from '@tanstack/react-query';
import { BellOff } from 'lucide-react';
import { useTranslations } from 'next-intl';
import { trpc } from '../lib/api';
import { useErrorText } from '../lib/problems';
import { useHref } from '../lib/profile';
import { AttentionRow } from '../shell/attention-row';
import type { PageFeature } from '../shell/feature';
import { ANCHOR, NotificationSettings } from './notification-settings';
import { BrowserNotifier } from './this-browser';

export const notificationsFeature: PageFeature = {
  Attention: FailingChannels,
  Background: BrowserNotifier,
  SettingsSection: NotificationSettings,
};

/** A channel that fails cannot say so itself. */
function FailingChannels() {
  const t = useTranslations('notifications');
  const href = useHref()(`/settings#${ANCHOR}`);
  const errorText = useErrorText();
  const { data } = useQuery(trpc.notifications.channels.queryOptions());
  return data?.channels.map(
    ({ id, problem }) =>
      problem && <AttentionRow key={id} icon={BellOff} href={href} title={t('failing')} detail={errorText(problem)} />,
  );
}
