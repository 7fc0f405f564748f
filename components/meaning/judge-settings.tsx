import { useQuery } from '@tanstack/react-query';
import { useTranslations } from 'next-intl';
import { useState, type ReactNode } from 'react';
import type { Outputs } from '@/server/api/types';
import { formatBytes } from '@/server/rules/limits';
import type { JudgeName } from '@/server/rules/meaning/judge';
import { trpc, useAction } from '../lib/api';
import { useProfile } from '../lib/profile';
import { Button } from '../ui/button';
import { Input } from '../ui/fields';
import { ErrorNotice, Loaded } from '../ui/notice';
import { CardList, Section } from '../ui/page';
import { Badge } from '../ui/text';
import { EndpointDialog } from './endpoint-dialog';

export type ModelsStatus = Outputs['models']['status'];

export function JudgeSettings() {
  const t = useTranslations('meaning');
  const { models } = trpc;
  const status = useQuery(
    models.status.queryOptions(
      { profile: useProfile() },
      { refetchInterval: ({ state }) => state.data?.installedBytes !== undefined && 1000 },
    ),
  );
  const choosing = useAction(models.choose);
  const [isConnecting, setConnecting] = useState(false);
  const use = (judge: JudgeName) => (
    <Button busy={choosing.isPending} onClick={() => choosing.mutate({ judge })}>
      {t(`use.${judge}`)}
    </Button>
  );
  return (
    <div id="judge">
      <Section title={t('title')} description={t('about')}>
        <Loaded query={status}>
          {(data) => (
            <>
              <ErrorNotice tone="warning" error={data.problem} />
              <CardList>
                <JudgeRow name="words" current={data.judge} about={t('words')}>
                  {data.judge !== 'words' && use('words')}
                </JudgeRow>
                <JudgeRow name="local" current={data.judge} about={t('local', { size: formatBytes(data.bytes) })}>
                  {data.installed && data.judge !== 'local' && use('local')}
                  <LocalActions status={data} />
                </JudgeRow>
                <JudgeRow
                  name="endpoint"
                  current={data.judge}
                  about={
                    data.judge === 'endpoint' && data.endpoint
                      ? t('sent', { model: data.endpoint.model, url: data.endpoint.url })
                      : t('endpoint')
                  }
                >
                  <Button onClick={() => setConnecting(true)}>{t('setUp')}</Button>
                </JudgeRow>
              </CardList>
              {isConnecting && <EndpointDialog status={data} onClose={() => setConnecting(false)} />}
            </>
          )}
        </Loaded>
      </Section>
    </div>
  );
}

function JudgeRow({
  name,
  current,
  about,
  children,
}: {
  name: JudgeName;
  current: JudgeName;
  about: string;
  children: ReactNode;
}) {
  const t = useTranslations('meaning');
  return (
    <li className="flex flex-wrap items-center gap-x-4 gap-y-2 px-3.5 py-3">
      <div className="min-w-0 flex-1 basis-72">
        <p className="flex items-center gap-2 font-medium">
          {t(`names.${name}`)}
          {name === current && <Badge tone="success">{t('inUse')}</Badge>}
        </p>
        <p className="text-[13px] wrap-anywhere text-muted">{about}</p>
      </div>
      {children}
    </li>
  );
}

function LocalActions({ status: { installed, installedBytes, bytes, folder, problem } }: { status: ModelsStatus }) {
  const t = useTranslations('meaning');
  const { models } = trpc;
  const [typed, setTyped] = useState<string>();
  const installing = useAction(models.install);
  const removing = useAction(models.remove);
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
