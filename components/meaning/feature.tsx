import { useQuery } from '@tanstack/react-query';
import { useTranslations } from 'next-intl';
import { useState } from 'react';
import type { Outputs } from '@/server/api/types';
import { formatBytes } from '@/server/rules/limits';
import type { JudgeName } from '@/server/rules/meaning/judge';
import { trpc, useAction } from '../lib/api';
import { useProfile } from '../lib/profile';
import type { PageFeature } from '../shell/feature';
import { Button } from '../ui/button';
import { ConfirmDialog, DialogButton } from '../ui/dialog';
import { Input } from '../ui/fields';
import { ErrorNotice, Notice } from '../ui/notice';
import { CardList } from '../ui/page';
import { LoadedSection, Row } from '../ui/rows';
import { Badge } from '../ui/text';

type ModelsStatus = Outputs['models']['status'];

export const meaningFeature: PageFeature = { SettingsSection: JudgeSettings };

function JudgeSettings() {
  const t = useTranslations('meaning');
  const status = useQuery(
    trpc.models.status.queryOptions(
      { profile: useProfile() },
      { refetchInterval: ({ state }) => state.data?.installedBytes !== undefined && 1000 },
    ),
  );
  return (
    <div id="judge">
      <LoadedSection title={t('title')} description={t('about')} query={status}>
        {(data) => <Judges status={data} />}
      </LoadedSection>
    </div>
  );
}

function Judges({ status }: { status: ModelsStatus }) {
  const t = useTranslations('meaning');
  const { judge: current, endpoint, installed, bytes, problem } = status;
  const choosing = useAction(trpc.models.choose);
  const title = (judge: JudgeName) => (
    <>
      {t(`names.${judge}`)}
      {judge === current && <Badge tone="success">{t('inUse')}</Badge>}
    </>
  );
  const use = (judge: JudgeName) =>
    judge !== current && (
      <Button busy={choosing.isPending} onClick={() => choosing.mutate({ judge })}>
        {t(`use.${judge}`)}
      </Button>
    );
  const sent = current === 'endpoint' && endpoint && t('sent', { model: endpoint.model, url: endpoint.url });
  return (
    <>
      <ErrorNotice tone="warning" error={problem} />
      <CardList>
        <Row title={title('words')} detail={t('words')}>
          {use('words')}
        </Row>
        <Row title={title('local')} detail={t('local', { size: formatBytes(bytes) })}>
          {installed && use('local')}
          <LocalActions status={status} />
        </Row>
        <Row title={title('endpoint')} detail={sent || t('endpoint')}>
          <DialogButton dialog={(close) => <EndpointDialog status={status} onClose={close} />}>
            {t('setUp')}
          </DialogButton>
        </Row>
      </CardList>
    </>
  );
}

function LocalActions({ status: { installed, installedBytes, bytes, folder, problem } }: { status: ModelsStatus }) {
  const t = useTranslations('meaning');
  const [typed, setTyped] = useState<string>();
  const installing = useAction(trpc.models.install);
  const removing = useAction(trpc.models.remove);
  const remove = (label: string) => (
    <Button variant="ghost" busy={removing.isPending} onClick={() => removing.mutate()}>
      {label}
    </Button>
  );
  if (installedBytes !== undefined) {
    return (
      <div className="flex w-full items-center gap-3 text-[13px] text-muted tabular-nums">
        <progress aria-label={t('installing')} className="min-w-0 flex-1" max={bytes} value={installedBytes} />
        {formatBytes(installedBytes)} / {formatBytes(bytes)}
        {remove(t('cancel'))}
      </div>
    );
  }
  if (installed && !problem?.code.startsWith('models_')) return remove(t('remove'));
  return (
    <>
      <Button
        variant="primary"
        busy={installing.isPending}
        onClick={() => installing.mutate({ folder: typed?.trim() || undefined })}
      >
        {t('install', { size: formatBytes(bytes) })}
      </Button>
      <details className="w-full text-[13px]">
        <summary className="mb-1 cursor-pointer text-muted">{t('otherFolder')}</summary>
        <Input label={t('folder')} hint={t('folderHint')} value={typed ?? folder} onValue={setTyped} />
      </details>
    </>
  );
}

function EndpointDialog({ status: { endpoint, offer }, onClose }: { status: ModelsStatus; onClose: () => void }) {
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
    onValue: (value: string) => setForm({ ...form, [name]: value }),
  });
  const chosen = {
    url,
    model,
    key: form.key || undefined,
    keyFrom: isHermes ? profile : undefined,
    timeoutSeconds: endpoint?.timeoutSeconds,
  };
  return (
    <ConfirmDialog
      title={t('names.endpoint')}
      description={t(isHermes ? 'fromHermes' : 'endpoint')}
      label={t('use.endpoint')}
      action={choosing}
      onSubmit={() => choosing.mutate({ judge: 'endpoint', endpoint: chosen })}
      onClose={onClose}
    >
      <Input label={t('url')} required placeholder="http://localhost:11434/v1" {...bind('url')} />
      <Input label={t('model')} required {...bind('model')} />
      <Input label={t('key')} hint={t(hasKey ? 'keyKept' : 'keyOptional')} type="password" {...bind('key')} />
      <Notice tone="warning">{t('sent', { model: model || '…', url: url || '…' })}</Notice>
    </ConfirmDialog>
  );
}
