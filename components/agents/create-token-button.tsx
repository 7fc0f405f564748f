import { Plus } from 'lucide-react';
import { useTranslations } from 'next-intl';
import { useState } from 'react';
import { curlSetup } from '@/server/rules/agents/client-setup';
import { MAX_AGENT_NAME_CHARS } from '@/server/rules/sessions/agent-limits';
import { trpc, useAction } from '../lib/api';
import { useProfile } from '../lib/profile';
import { Button } from '../ui/button';
import { Dialog, DialogActions } from '../ui/dialog';
import { Form, Input } from '../ui/fields';
import { ErrorNotice, Notice } from '../ui/notice';
import { CodeBlock } from '../ui/text';

export function CreateTokenButton() {
  const t = useTranslations('agents.tokens');
  const [open, setOpen] = useState(false);
  return (
    <>
      <Button onClick={() => setOpen(true)}>
        <Plus />
        {t('new')}
      </Button>
      {open && <CreateTokenDialog onClose={() => setOpen(false)} />}
    </>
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
          <ErrorNotice error={create.error} />
          <DialogActions>
            <Button type="submit" variant="primary" disabled={name.trim() === ''} busy={create.isPending}>
              {t('create')}
            </Button>
          </DialogActions>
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
