import { useTranslations } from 'next-intl';
import { useState } from 'react';
import { trpc, useAction } from '../lib/api';
import { useProfile } from '../lib/profile';
import { Button } from '../ui/button';
import { Dialog, DialogActions } from '../ui/dialog';
import { Form, Input } from '../ui/fields';
import { ErrorNotice, Notice } from '../ui/notice';
import type { ModelsStatus } from './judge-settings';

export function EndpointDialog({
  status: { endpoint, offer },
  onClose,
}: {
  status: ModelsStatus;
  onClose: () => void;
}) {
  const t = useTranslations('meaning');
  const profile = useProfile();
  const start = endpoint ?? offer;
  const [form, setForm] = useState({ url: start?.url ?? '', model: start?.model ?? '', key: '' });
  const choosing = useAction(trpc.models.choose, { inlineError: true, onSuccess: onClose });
  const [url, model] = [form.url.trim(), form.model.trim()];
  const isHermes = url === offer?.url;
  const hasKey = (isHermes && offer.hasKey) || (url === endpoint?.url && endpoint.hasKey);
  const bind = (name: keyof typeof form) => ({
    value: form[name],
    onChange: (event: { target: { value: string } }) => setForm({ ...form, [name]: event.target.value }),
  });
  const chosen = {
    url,
    model,
    key: form.key || undefined,
    keyFrom: isHermes ? profile : undefined,
    timeoutSeconds: endpoint?.timeoutSeconds,
  };
  return (
    <Dialog title={t('names.endpoint')} description={t(isHermes ? 'fromHermes' : 'endpoint')} onClose={onClose}>
      <Form onSubmit={() => choosing.mutate({ judge: 'endpoint', endpoint: chosen })}>
        <Input label={t('url')} required placeholder="http://localhost:11434/v1" {...bind('url')} />
        <Input label={t('model')} required {...bind('model')} />
        <Input
          label={t('key')}
          hint={t(hasKey ? 'keyKept' : 'keyOptional')}
          type="password"
          autoComplete="off"
          {...bind('key')}
        />
        <Notice tone="warning">{t('sent', { model: model || '…', url: url || '…' })}</Notice>
        <ErrorNotice error={choosing.error} />
        <DialogActions>
          <Button type="submit" variant="primary" busy={choosing.isPending}>
            {t('use.endpoint')}
          </Button>
        </DialogActions>
      </Form>
    </Dialog>
  );
}
