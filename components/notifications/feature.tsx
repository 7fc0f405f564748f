import { useQuery } from '@tanstack/react-query';
import { BellOff, Plus } from 'lucide-react';
import { useLocale, useTranslations } from 'next-intl';
import { useState } from 'react';
import { testMessage } from '@/server/rules/notifications/message';
import { client, trpc, useAction } from '../lib/api';
import { problemOf, useErrorText } from '../lib/problems';
import { useHref } from '../lib/profile';
import { AttentionRow } from '../shell/attention-row';
import type { PageFeature } from '../shell/feature';
import { Button } from '../ui/button';
import { ConfirmDialog, DialogButton } from '../ui/dialog';
import { ErrorNotice, Notice } from '../ui/notice';
import { CardList, Section } from '../ui/page';
import { Row, SwitchRow } from '../ui/rows';
import { Badge, RelativeTime } from '../ui/text';
import { ChannelDialog, FIRST_WISH, WishFields, type Channel } from './channel-dialog';
import { BrowserNotifier, canNotify, showNotification, takeUnshown, useBrowserWish } from './this-browser';

const ANCHOR = 'notifications';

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

function NotificationSettings() {
  const t = useTranslations('notifications');
  const query = useQuery(trpc.notifications.channels.queryOptions());
  const add = (
    <DialogButton icon={Plus} dialog={(close) => <ChannelDialog onClose={close} />}>
      {t('add')}
    </DialogButton>
  );
  return (
    <div id={ANCHOR} className="scroll-mt-28">
      <Section title={t('title')} description={t('about')} actions={add}>
        <ErrorNotice error={query.error} />
        <CardList aria-label={t('title')}>
          <BrowserRow />
          {query.data?.channels.map((channel) => (
            <ChannelRow key={channel.id} channel={channel} />
          ))}
        </CardList>
      </Section>
    </div>
  );
}

function ChannelRow({ channel }: { channel: Channel }) {
  const t = useTranslations('notifications');
  const { id, kind, address, withText, lastSentAt, problem, retryAt } = channel;
  // A failure is stored with the channel, and shown from there.
  const test = useAction(trpc.notifications.test, { inlineError: true, done: t('tested') });
  const remove = useAction(trpc.notifications.remove);
  const askToRemove = (close: () => void) => (
    <ConfirmDialog
      danger
      title={address}
      description={t('removeAbout')}
      label={t('remove')}
      action={remove}
      onConfirm={() => remove.mutate({ id }, { onSettled: close })}
      onClose={close}
    />
  );
  const title = (
    <>
      {address}
      <Badge>{t(`kinds.${kind}`)}</Badge>
      {withText && <Badge tone="warning">{t('quotes')}</Badge>}
    </>
  );
  const sent = lastSentAt ? t.rich('sent', { time: () => <RelativeTime at={lastSentAt} /> }) : t('neverSent');
  return (
    <Row title={title} detail={retryAt ? t('retrying') : sent}>
      <div className="flex gap-1">
        <Button size="sm" busy={test.isPending} onClick={() => test.mutate({ id })}>
          {t('test')}
        </Button>
        <DialogButton size="sm" variant="ghost" dialog={(close) => <ChannelDialog channel={channel} onClose={close} />}>
          {t('change')}
        </DialogButton>
        <DialogButton size="sm" variant="ghost" dialog={askToRemove}>
          {t('remove')}
        </DialogButton>
      </div>
      <ErrorNotice className="w-full" error={problem ?? test.error} />
    </Row>
  );
}

function BrowserRow() {
  const t = useTranslations('notifications.browser');
  const language = useLocale();
  const errorText = useErrorText();
  const [wish, setWish] = useBrowserWish();
  const [trouble, setTrouble] = useState<string>();

  async function turnOn() {
    setTrouble(undefined);
    try {
      if ((await Notification.requestPermission()) !== 'granted') return setTrouble(t('blocked'));
      // What is there already is on the page that the owner is looking at.
      takeUnshown((await client.notifications.events.query({})).events);
      await showNotification(testMessage(language));
      setWish(FIRST_WISH);
    } catch (error) {
      setTrouble(problemOf(error) ? errorText(error) : t('failed', { cause: String(error) }));
    }
  }

  return (
    <li className="flex flex-col gap-3 px-4 py-3">
      <SwitchRow
        label={t('title')}
        about={t(canNotify() ? 'about' : 'unsupported')}
        checked={wish !== undefined}
        disabled={!canNotify()}
        onCheckedChange={(isOn) => (isOn ? void turnOn() : setWish())}
      />
      {trouble && <Notice tone="warning">{trouble}</Notice>}
      {wish && <WishFields wish={wish} onChange={setWish} />}
    </li>
  );
}
