import { useQuery } from '@tanstack/react-query';
import { KeyRound } from 'lucide-react';
import { useTranslations } from 'next-intl';
import { useState } from 'react';
import { toast } from 'sonner';
import type { Outputs } from '@/server/api/types';
import { trpc, useAction } from '../lib/api';
import { useProfile } from '../lib/profile';
import { Button } from '../ui/button';
import { Dialog, DialogActions } from '../ui/dialog';
import { Loaded } from '../ui/notice';
import { CardList, EmptyState, Section } from '../ui/page';
import { RelativeTime } from '../ui/text';
import { CreateTokenButton } from './create-token-button';

type Token = Outputs['agents']['tokens']['tokens'][number];

export function TokensSection() {
  const t = useTranslations('agents.tokens');
  const query = useQuery(trpc.agents.tokens.queryOptions({ profile: useProfile() }));
  const [revoking, setRevoking] = useState<Token>();
  return (
    <Section title={t('title')} description={t('about')} actions={<CreateTokenButton />}>
      <Loaded query={query}>
        {({ tokens }) =>
          tokens.length === 0 ? (
            <EmptyState icon={KeyRound} title={t('none')} description={t('noneAdvice')} />
          ) : (
            <CardList aria-label={t('title')}>
              {tokens.map((token) => (
                <TokenRow key={token.id} token={token} onRevoke={() => setRevoking(token)} />
              ))}
            </CardList>
          )
        }
      </Loaded>
      {revoking && <RevokeDialog token={revoking} onClose={() => setRevoking(undefined)} />}
    </Section>
  );
}

function TokenRow({ token, onRevoke }: { token: Token; onRevoke: () => void }) {
  const t = useTranslations('agents.tokens');
  const { lastUsedAt } = token;
  return (
    <li className="flex items-center gap-2.5 py-2 pr-2 pl-3.5">
      <KeyRound className="text-muted" />
      <div className="min-w-0 flex-1">
        <p className="font-medium wrap-anywhere">{token.name}</p>
        <p className="flex flex-wrap gap-x-3 text-xs text-muted">
          <code className="font-mono">…{token.hint}</code>
          <span>{t.rich('created', { time: () => <RelativeTime at={token.createdAt} /> })}</span>
          <span>{lastUsedAt ? t.rich('used', { time: () => <RelativeTime at={lastUsedAt} /> }) : t('neverUsed')}</span>
        </p>
      </div>
      <Button variant="ghost" size="sm" aria-label={t('revokeNamed', { name: token.name })} onClick={onRevoke}>
        {t('revoke')}
      </Button>
    </li>
  );
}

function RevokeDialog({ token, onClose }: { token: Token; onClose: () => void }) {
  const t = useTranslations('agents.tokens');
  const profile = useProfile();
  const revoke = useAction(trpc.agents.revokeToken, {
    onSuccess: () => toast.success(t('revoked')),
    onSettled: onClose,
  });
  return (
    <Dialog title={t('revokeNamed', { name: token.name })} description={t('revokeAbout')} onClose={onClose}>
      <DialogActions>
        <Button variant="danger" busy={revoke.isPending} onClick={() => revoke.mutate({ profile, id: token.id })}>
          {t('revoke')}
        </Button>
      </DialogActions>
    </Dialog>
  );
}
