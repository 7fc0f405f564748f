import { useQuery } from '@tanstack/react-query';
import { QrCode } from 'lucide-react';
import { useTranslations } from 'next-intl';
import { useState } from 'react';
import type { Outputs } from '@/server/api/types';
import { trpc, useAction } from '../lib/api';
import { Button } from '../ui/button';
import { Dialog, DialogActions } from '../ui/dialog';
import { Loaded } from '../ui/notice';
import { CardList, Section } from '../ui/page';
import { Badge, RelativeTime } from '../ui/text';
import { PairDialog, UnreachableDialog } from './pair-dialog';

type Browser = Outputs['browsers']['list']['browsers'][number];

export function BrowserSettings() {
  const t = useTranslations('access');
  const query = useQuery(trpc.browsers.list.queryOptions());
  const [isPairing, setPairing] = useState(false);
  const pair = query.data && (
    <Button onClick={() => setPairing(true)}>
      <QrCode />
      {t('pair')}
    </Button>
  );
  const close = () => setPairing(false);
  return (
    <Section title={t('title')} description={t('about')} actions={pair}>
      <Loaded query={query}>
        {({ browsers, addresses }) => (
          <>
            <CardList aria-label={t('title')} className="empty:hidden">
              {browsers.map((browser) => (
                <BrowserRow key={browser.id} browser={browser} />
              ))}
            </CardList>
            {isPairing &&
              (addresses.length === 0 ? (
                <UnreachableDialog onClose={close} />
              ) : (
                <PairDialog addresses={addresses} browsers={browsers} onClose={close} />
              ))}
          </>
        )}
      </Loaded>
    </Section>
  );
}

function BrowserRow({ browser: { id, name, host, createdAt, lastUsedAt, current } }: { browser: Browser }) {
  const t = useTranslations('access');
  const [isAsking, setAsking] = useState(false);
  const close = () => setAsking(false);
  const revoke = useAction(trpc.browsers.revoke, { onSettled: close });
  return (
    <li className="flex items-center gap-2.5 py-2 pr-2 pl-4">
      <div className="min-w-0 flex-1">
        <p className="flex flex-wrap items-center gap-x-2 font-medium wrap-anywhere">
          {name}
          {current && <Badge tone="accent">{t('current')}</Badge>}
        </p>
        <p className="flex flex-wrap gap-x-3 text-xs wrap-anywhere text-muted">
          <span>{host}</span>
          <span>{t.rich('signedIn', { time: () => <RelativeTime at={createdAt} /> })}</span>
          <span>{t.rich('used', { time: () => <RelativeTime at={lastUsedAt} /> })}</span>
        </p>
      </div>
      <Button variant="ghost" size="sm" aria-label={t('revokeNamed', { name })} onClick={() => setAsking(true)}>
        {t('revoke')}
      </Button>
      {isAsking && (
        <Dialog
          title={t('revokeNamed', { name })}
          description={t(current ? 'revokeCurrent' : 'revokeAbout')}
          onClose={close}
        >
          <DialogActions>
            <Button variant="danger" busy={revoke.isPending} onClick={() => revoke.mutate({ id })}>
              {t('revoke')}
            </Button>
          </DialogActions>
        </Dialog>
      )}
    </li>
  );
}
