import { useLocale, useTranslations } from 'next-intl';
import { useState } from 'react';
import { testMessage } from '@/server/rules/notifications/message';
import { client } from '../lib/api';
import { problemOf, useErrorText } from '../lib/problems';
import { Switch } from '../ui/fields';
import { Notice } from '../ui/notice';
import { canNotify, showNotification, takeUnshown, useBrowserWish } from './this-browser';
import { FIRST_WISH, WishFields } from './wish-fields';

export function BrowserRow() {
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
      <label className="flex items-center justify-between gap-4">
        <span>
          <span className="block font-medium">{t('title')}</span>
          <span className="text-[13px] text-muted">{t(canNotify() ? 'about' : 'unsupported')}</span>
        </span>
        <Switch
          checked={wish !== undefined}
          disabled={!canNotify()}
          onCheckedChange={(isOn) => (isOn ? void turnOn() : setWish())}
        />
      </label>
      {trouble && <Notice tone="warning">{trouble}</Notice>}
      {wish && <WishFields wish={wish} onChange={setWish} />}
    </li>
  );
}
