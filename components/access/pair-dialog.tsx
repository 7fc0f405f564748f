import { useMutation } from '@tanstack/react-query';
import { useTranslations } from 'next-intl';
import { useEffect, useState } from 'react';
import { encode } from 'uqr';
import { CODE_LIFE_MS } from '@/server/rules/access/reach';
import { trpc } from '../lib/api';
import { Button } from '../ui/button';
import { Dialog, DialogActions } from '../ui/dialog';
import { Select } from '../ui/fields';
import { ErrorNotice, Notice, Skeleton } from '../ui/notice';
import { CodeBlock } from '../ui/text';

interface PairDialogProps {
  addresses: string[];
  browsers: { id: string; name: string }[];
  onClose: () => void;
}

export function PairDialog({ addresses, browsers, onClose }: PairDialogProps) {
  const t = useTranslations('access');
  const [earlier] = useState(browsers);
  const [address, setAddress] = useState(addresses[0]);
  const newcomer = browsers.find(({ id }) => !earlier.some((browser) => browser.id === id));
  const pairing = useMutation(trpc.browsers.pair.mutationOptions({ gcTime: 0 }));
  const { mutate, reset, data: code, error, isPending } = pairing;
  useEffect(() => mutate({ address }), [mutate, address]);
  // By this browser's own timer, since its clock may differ from the server's.
  useEffect(() => {
    const timer = code && setTimeout(reset, CODE_LIFE_MS);
    return () => clearTimeout(timer);
  }, [code, reset]);
  return (
    <Dialog title={t('pair')} description={!newcomer && t('pairAbout')} onClose={onClose}>
      {newcomer ? (
        <Notice tone="success">{t('paired', { name: newcomer.name })}</Notice>
      ) : (
        <>
          {addresses.length > 1 && (
            <Select label={t('address')} options={addresses} value={address} onValue={setAddress} />
          )}
          {address?.startsWith('http:') && <Notice tone="warning">{t('plainHttp')}</Notice>}
          <ErrorNotice error={error} />
          {code ? (
            <>
              <QrImage text={code.url} label={t('qrCode')} />
              <CodeBlock text={code.url} />
            </>
          ) : isPending ? (
            <Skeleton />
          ) : (
            <Button className="self-center" onClick={() => mutate({ address })}>
              {t('newCode')}
            </Button>
          )}
        </>
      )}
      <DialogActions />
    </Dialog>
  );
}

export function UnreachableDialog({ onClose }: { onClose: () => void }) {
  const t = useTranslations('access');
  return (
    <Dialog title={t('pair')} description={t('loopbackOnly')} onClose={onClose}>
      <p className="-mb-2">{t('behindProxy')}</p>
      <CodeBlock text="memdesk serve --allow-host desk.example.ts.net" />
      <p className="-mb-2">{t('onNetwork')}</p>
      <CodeBlock text="memdesk serve --host 0.0.0.0" />
      <DialogActions />
    </Dialog>
  );
}

/** Black on white in either theme, since not every camera reads an inverted code. */
function QrImage({ text, label }: { text: string; label: string }) {
  const { data, size } = encode(text, { border: 4 });
  const squares = data.flatMap((row, y) => row.map((isDark, x) => (isDark ? `M${x} ${y}h1v1h-1z` : '')));
  return (
    <svg
      role="img"
      aria-label={label}
      viewBox={`0 0 ${size} ${size}`}
      shapeRendering="crispEdges"
      className="size-60 self-center rounded-lg"
    >
      <rect width={size} height={size} fill="white" />
      <path d={squares.join('')} fill="black" />
    </svg>
  );
}
