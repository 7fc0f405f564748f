import { useQuery } from '@tanstack/react-query';
import { QrCode } from 'lucide-react';
import { useTranslations } from 'next-intl';
import { useContext, useEffect } from 'react';
import type { Outputs } from '@/server/api/types';
import { trpc, useAction } from '../lib/api';
import { ConnectedContext } from '../lib/navigate';
import { problemOf } from '../lib/problems';
import type { PageFeature } from '../shell/feature';
import { Button } from '../ui/button';
import { ConfirmDialog, DialogButton, useDialog } from '../ui/dialog';
import { CardList } from '../ui/page';
import { LoadedSection } from '../ui/rows';
import { Badge, RelativeTime } from '../ui/text';
import { PairDialog, UnreachableDialog } from './pair-dialog';

const RECHECK_MS = 5000;

export const accessFeature: PageFeature = { Background: LockWhenSignedOut, SettingsSection: BrowserSettings };

/** Signing a browser out cuts its stream of changes. What it shows should then go too. Drafts survive the reload. */
function LockWhenSignedOut(): null {
  const connected = useContext(ConnectedContext);
  const { error } = useQuery(
    trpc.browsers.list.queryOptions(undefined, { enabled: !connected, refetchInterval: RECHECK_MS }),
  );
  const isSignedOut = problemOf(error)?.code === 'unauthorized';
  useEffect(() => {
    if (isSignedOut) window.location.reload();
  }, [isSignedOut]);
  return null;
}

type Browser = Outputs['browsers']['list']['browsers'][number];

function BrowserSettings() {
  const t = useTranslations('access');
  const query = useQuery(trpc.browsers.list.queryOptions());
  const { data } = query;
  const pair = data && (
    <DialogButton
      icon={QrCode}
      dialog={(close) =>
        data.addresses.length === 0 ? <UnreachableDialog onClose={close} /> : <PairDialog {...data} onClose={close} />
      }
    >
      {t('pair')}
    </DialogButton>
  );
  return (
    <LoadedSection title={t('title')} description={t('about')} actions={pair} query={query}>
      {({ browsers }) => (
        <CardList aria-label={t('title')} className="empty:hidden">
          {browsers.map((browser) => (
            <BrowserRow key={browser.id} browser={browser} />
          ))}
        </CardList>
      )}
    </LoadedSection>
  );
}

function BrowserRow({ browser: { id, name, host, createdAt, lastUsedAt, current } }: { browser: Browser }) {
  const t = useTranslations('access');
  const revoke = useAction(trpc.browsers.revoke);
  const title = t('revokeNamed', { name });
  const [question, ask] = useDialog((close) => (
    <ConfirmDialog
      danger
      title={title}
      description={t(current ? 'revokeCurrent' : 'revokeAbout')}
      label={t('revoke')}
      action={revoke}
      onConfirm={() => revoke.mutate({ id }, { onSettled: close })}
      onClose={close}
    />
  ));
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
      <Button variant="ghost" size="sm" aria-label={title} onClick={ask}>
        {t('revoke')}
      </Button>
      {question}
    </li>
  );
}
