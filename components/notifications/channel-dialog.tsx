import { useLocale, useTranslations } from 'next-intl';
import { useState } from 'react';
import type { Outputs } from '@/server/api/types';
import {
  CHANNEL_KINDS,
  LANGUAGES,
  type ChannelKind,
  type Language,
  type Wish,
} from '@/server/rules/notifications/events';
import { trpc, useAction } from '../lib/api';
import { LANGUAGE_NAMES } from '../lib/preferences';
import { Button } from '../ui/button';
import { Dialog, DialogActions, DialogFooter } from '../ui/dialog';
import { Choices, Form, Input, Select } from '../ui/fields';
import { ErrorNotice } from '../ui/notice';
import { FIRST_WISH, WishFields } from './wish-fields';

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
  const [language, setLanguage] = useState<Language>(channel?.language ?? locale);

  const add = useAction(trpc.notifications.add, { inlineError: true, onSuccess: onClose, gcTime: 0 });
  const change = useAction(trpc.notifications.change, { inlineError: true, onSuccess: onClose });
  const wish = { events, withText, language };
  return (
    <Dialog title={channel?.address ?? t('add')} onClose={onClose}>
      <Form
        onSubmit={() =>
          channel ? change.mutate({ id: channel.id, ...wish }) : add.mutate({ kind, url, token, ...wish })
        }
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
          value={language}
          onChange={(event) => setLanguage(event.target.value as Language)}
        >
          {LANGUAGES.map((value) => (
            <option key={value} value={value}>
              {LANGUAGE_NAMES[value]}
            </option>
          ))}
        </Select>
        <DialogFooter>
          <ErrorNotice error={add.error ?? change.error} />
          <DialogActions>
            <Button
              type="submit"
              variant="primary"
              disabled={!channel && url.trim() === ''}
              busy={add.isPending || change.isPending}
            >
              {t('save')}
            </Button>
          </DialogActions>
        </DialogFooter>
      </Form>
    </Dialog>
  );
}
