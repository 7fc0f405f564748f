import { useQuery } from '@tanstack/react-query';
import { Plus } from 'lucide-react';
import { useTranslations } from 'next-intl';
import { useState } from 'react';
import { toast } from 'sonner';
import { trpc, useAction } from '../lib/api';
import { Button } from '../ui/button';
import { Dialog, DialogActions } from '../ui/dialog';
import { ErrorNotice } from '../ui/notice';
import { CardList, Section } from '../ui/page';
import { Badge, RelativeTime } from '../ui/text';
import { BrowserRow } from './browser-row';
import { ChannelDialog, type Channel } from './channel-dialog';

export const ANCHOR = 'notifications';

export function NotificationSettings() {
  const t = useTranslations('notifications');
  const query = useQuery(trpc.notifications.channels.queryOptions());
  const [isAdding, setAdding] = useState(false);
  const add = (
    <Button onClick={() => setAdding(true)}>
      <Plus />
      {t('add')}
    </Button>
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
        {isAdding && <ChannelDialog onClose={() => setAdding(false)} />}
      </Section>
    </div>
  );
}

function ChannelRow({ channel }: { channel: Channel }) {
  const t = useTranslations('notifications');
  const { id, kind, address, withText, lastSentAt, problem, retryAt } = channel;
  const [dialog, setDialog] = useState<'change' | 'remove'>();
  const close = () => setDialog(undefined);
  // A failure is stored with the channel, and shown from there.
  const test = useAction(trpc.notifications.test, { inlineError: true, onSuccess: () => toast.success(t('tested')) });
  const remove = useAction(trpc.notifications.remove, { onSettled: close });
  return (
    <li className="flex flex-col gap-2 px-4 py-3">
      <div className="flex flex-wrap items-center gap-x-4 gap-y-2">
        <div className="min-w-0 flex-1 basis-56">
          <p className="flex flex-wrap items-center gap-x-2 font-medium wrap-anywhere">
            {address}
            <Badge>{t(`kinds.${kind}`)}</Badge>
            {withText && <Badge tone="warning">{t('quotes')}</Badge>}
          </p>
          <p className="text-[13px] text-muted">
            {retryAt
              ? t('retrying')
              : lastSentAt
                ? t.rich('sent', { time: () => <RelativeTime at={lastSentAt} /> })
                : t('neverSent')}
          </p>
        </div>
        <div className="flex gap-1">
          <Button size="sm" busy={test.isPending} onClick={() => test.mutate({ id })}>
            {t('test')}
          </Button>
          <Button size="sm" variant="ghost" onClick={() => setDialog('change')}>
            {t('change')}
          </Button>
          <Button size="sm" variant="ghost" onClick={() => setDialog('remove')}>
            {t('remove')}
          </Button>
        </div>
      </div>
      <ErrorNotice error={problem ?? test.error} />
      {dialog === 'change' && <ChannelDialog channel={channel} onClose={close} />}
      {dialog === 'remove' && (
        <Dialog title={address} description={t('removeAbout')} onClose={close}>
          <DialogActions>
            <Button variant="danger" busy={remove.isPending} onClick={() => remove.mutate({ id })}>
              {t('remove')}
            </Button>
          </DialogActions>
        </Dialog>
      )}
    </li>
  );
}
