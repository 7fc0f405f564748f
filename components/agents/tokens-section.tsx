import { useQuery } from '@tanstack/react-query';
import { KeyRound, Plus } from 'lucide-react';
import { useTranslations } from 'next-intl';
import { useState } from 'react';
import type { Outputs } from '@/server/api/types';
import { curlSetup } from '@/server/rules/agents/client-setup';
import { MAX_AGENT_NAME_CHARS } from '@/server/rules/sessions/agent-limits';
import { trpc, useAction } from '../lib/api';
import { useProfile } from '../lib/profile';
import { Button } from '../ui/button';
import { Confirm, ConfirmDialog, Dialog, DialogActions, DialogButton, useDialog } from '../ui/dialog';
import { Form, Input } from '../ui/fields';
import { Notice } from '../ui/notice';
import { CardList, EmptyState } from '../ui/page';
import { LoadedSection } from '../ui/rows';
import { CodeBlock, RelativeTime } from '../ui/text';

type Token = Outputs['agents']['tokens']['tokens'][number];

export function TokensSection() {
  const t = useTranslations('agents.tokens');
  const query = useQuery(trpc.agents.tokens.queryOptions({ profile: useProfile() }));
  return (
    <LoadedSection title={t('title')} description={t('about')} actions={<CreateTokenButton />} query={query}>
      {({ tokens }) =>
        tokens.length === 0 ? (
          <EmptyState icon={KeyRound} title={t('none')} description={t('noneAdvice')} />
        ) : (
          <CardList aria-label={t('title')}>
            {tokens.map((token) => (
              <TokenRow key={token.id} token={token} />
            ))}
          </CardList>
        )
      }
    </LoadedSection>
  );
}

function TokenRow({ token: { id, name, hint, createdAt, lastUsedAt } }: { token: Token }) {
  const t = useTranslations('agents.tokens');
  const profile = useProfile();
  const revoke = useAction(trpc.agents.revokeToken, { done: t('revoked') });
  const title = t('revokeNamed', { name });
  const [question, ask] = useDialog((close) => (
    <ConfirmDialog
      danger
      title={title}
      description={t('revokeAbout')}
      label={t('revoke')}
      action={revoke}
      onConfirm={() => revoke.mutate({ profile, id }, { onSettled: close })}
      onClose={close}
    />
  ));
  return (
    <li className="flex items-center gap-2.5 py-2 pr-2 pl-3.5">
      <KeyRound className="text-muted" />
      <div className="min-w-0 flex-1">
        <p className="font-medium wrap-anywhere">{name}</p>
        <p className="flex flex-wrap gap-x-3 text-xs text-muted">
          <code className="font-mono">…{hint}</code>
          <span>{t.rich('created', { time: () => <RelativeTime at={createdAt} /> })}</span>
          <span>{lastUsedAt ? t.rich('used', { time: () => <RelativeTime at={lastUsedAt} /> }) : t('neverUsed')}</span>
        </p>
      </div>
      <Button variant="ghost" size="sm" aria-label={title} onClick={ask}>
        {t('revoke')}
      </Button>
      {question}
    </li>
  );
}

export function CreateTokenButton() {
  const t = useTranslations('agents.tokens');
  return (
    <DialogButton icon={Plus} dialog={(close) => <CreateTokenDialog onClose={close} />}>
      {t('new')}
    </DialogButton>
  );
}

function CreateTokenDialog({ onClose }: { onClose: () => void }) {
  const t = useTranslations('agents.tokens');
  const profile = useProfile();
  const [name, setName] = useState('');
  const create = useAction(trpc.agents.createToken, { inlineError: true, gcTime: 0 });
  const token = create.data?.token;
  return (
    <Dialog wide={token !== undefined} title={t('new')} description={t('scope', { profile })} onClose={onClose}>
      {token === undefined ? (
        <Form onSubmit={() => create.mutate({ profile, name })}>
          <Input
            label={t('name')}
            hint={t('nameHint')}
            value={name}
            maxLength={MAX_AGENT_NAME_CHARS}
            onValue={setName}
          />
          <Confirm label={t('create')} action={create} disabled={name.trim() === ''} />
        </Form>
      ) : (
        <>
          <Notice tone="warning">{t('shownOnce')}</Notice>
          <CodeBlock text={token} />
          <p className="-mb-2 font-medium">{t('tryIt')}</p>
          <CodeBlock text={curlSetup({ origin: window.location.origin, profile, token })} />
          <DialogActions />
        </>
      )}
    </Dialog>
  );
}
