import { useLocale, useTranslations } from 'next-intl';
import { useState } from 'react';
import type { Outputs } from '@/server/api/types';
import {
  CHANNEL_KINDS,
  EVENT_KINDS,
  LANGUAGES,
  type ChannelKind,
  type Wish,
} from '@/server/rules/notifications/events';
import { trpc, useAction } from '../lib/api';
import { LANGUAGE_NAMES } from '../lib/preferences';
import { ConfirmDialog } from '../ui/dialog';
import { Checkbox, Choices, Input, Select } from '../ui/fields';

export type Channel = Outputs['notifications']['channels']['channels'][number];

const EXAMPLES = { ntfy: 'https://ntfy.sh/…', webhook: 'https://…' };

/** Adds a channel, or changes what `channel` is told. */
export function ChannelDialog({ channel, onClose }: { channel?: Channel; onClose: () => void }) {
  const t = useTranslations('notifications');
  const locale = useLocale();
  const [kind, setKind] = useState<ChannelKind>('ntfy');
  const [url, setUrl] = useState('');
  const [token, setToken] = useState('');
  const [{ events, withText }, setWish] = useState<Wish>(channel ?? FIRST_WISH);
  const [language, setLanguage] = useState(channel?.language ?? locale);
  const add = useAction(trpc.notifications.add, { inlineError: true, onSuccess: onClose, gcTime: 0 });
  const change = useAction(trpc.notifications.change, { inlineError: true, onSuccess: onClose });
  const wish = { events, withText, language };
  const save = () => (channel ? change.mutate({ id: channel.id, ...wish }) : add.mutate({ kind, url, token, ...wish }));
  return (
    <ConfirmDialog
      sticky
      title={channel?.address ?? t('add')}
      label={t('save')}
      action={channel ? change : add}
      disabled={!channel && url.trim() === ''}
      onSubmit={save}
      onClose={onClose}
    >
      {!channel && (
        <>
          <Choices
            label={t('kind')}
            value={kind}
            onValue={setKind}
            options={CHANNEL_KINDS.map((value) => ({ value, label: t(`kinds.${value}`) }))}
          />
          <Input
            label={t('address')}
            hint={t(`addressAbout.${kind}`)}
            inputMode="url"
            autoCapitalize="none"
            placeholder={EXAMPLES[kind]}
            value={url}
            onValue={setUrl}
          />
          <Input label={t('token')} type="password" autoComplete="new-password" value={token} onValue={setToken} />
        </>
      )}
      <WishFields wish={wish} onChange={setWish} />
      <Select
        label={t('language')}
        options={LANGUAGES}
        labelOf={(value) => LANGUAGE_NAMES[value]}
        value={language}
        onValue={setLanguage}
      />
    </ConfirmDialog>
  );
}

export const FIRST_WISH: Wish = { events: [...EVENT_KINDS], withText: false };

export function WishFields({ wish, onChange }: { wish: Wish; onChange: (wish: Wish) => void }) {
  const t = useTranslations('notifications');
  const { events, withText } = wish;
  return (
    <>
      <fieldset className="grid gap-x-4 gap-y-1.5 sm:grid-cols-2">
        <legend className="mb-1.5 font-medium">{t('when')}</legend>
        {EVENT_KINDS.map((kind) => (
          <Checkbox
            key={kind}
            label={t(`events.${kind}`)}
            checked={events.includes(kind)}
            onValue={(isOn) =>
              onChange({ ...wish, events: isOn ? [...events, kind] : events.filter((other) => other !== kind) })
            }
          />
        ))}
      </fieldset>
      <div>
        <Checkbox label={t('withText')} checked={withText} onValue={(isOn) => onChange({ ...wish, withText: isOn })} />
        <p className="pl-6 text-xs text-muted">{t('withTextAbout')}</p>
      </div>
    </>
  );
}
