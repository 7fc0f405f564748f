import { useQuery } from '@tanstack/react-query';
import { MessageCircleQuestion, SearchX } from 'lucide-react';
import { useTranslations } from 'next-intl';
import { toast } from 'sonner';
import type { Outputs } from '@/server/api/types';
import { hasUnspacedText } from '@/server/rules/providers/names';
import { countChars } from '@/server/rules/text';
import { trpc, useAction } from '../lib/api';
import { useUrlParam } from '../lib/url-state';
import { Button } from '../ui/button';
import { Loaded } from '../ui/notice';
import { Card, EmptyState, Section } from '../ui/page';
import { Badge, CopyButton } from '../ui/text';
import { OUTBOUND, useScope, type Status } from './provider-queries';
import { QueryForm } from './query-form';
import { Unavailable } from './unavailable';

type Preview = Outputs['providers']['preview'];

const TEXT = 'px-3.5 py-2.5 font-mono text-[12.5px] leading-relaxed user-text';

export function RecallPreview({ provider }: { provider: Status }) {
  const t = useTranslations('providers.recall');
  const note = useTranslations('providers.notes');
  const query = useUrlParam('q')[0].trim();
  if (!provider.configured || !provider.capabilities.recall) return <Unavailable provider={provider} />;
  return (
    <Section title={t('title')} description={t('about')}>
      <QueryForm provider={provider} label={t('message')} submit={t('submit')} />
      {query ? (
        <Recalled provider={provider} query={query} />
      ) : (
        <EmptyState icon={MessageCircleQuestion} title={t('idle')} />
      )}
      {query && (
        <p className="text-xs text-muted">
          {t('approximate')}{' '}
          {provider.notes.includes('chinese_substrings') && hasUnspacedText(query) && note('chinese_substrings')}
        </p>
      )}
    </Section>
  );
}

function Recalled({ provider, query }: { provider: Status; query: string }) {
  const t = useTranslations('providers.recall');
  const input = { ...useScope(provider.name), query };
  const preview = useQuery(trpc.providers.preview.queryOptions(input, OUTBOUND));
  const save = useAction(trpc.providers.recall, {
    onSuccess: ({ path }) => (path ? toast.success(t('saved')) : toast.error(t('notSaved'))),
  });
  return (
    <Loaded query={preview}>
      {({ text, chars, threshold, parts }) =>
        chars === 0 ? (
          <EmptyState icon={SearchX} title={t('nothing')} description={t('nothingNext')} />
        ) : (
          <Card role="region" aria-label={t('result')} aria-busy={preview.isFetching} className="divide-y">
            <div className="flex flex-wrap items-center gap-2 py-1.5 pr-2 pl-3.5">
              <Badge tone={parts ? 'warning' : 'success'}>{t(parts ? 'spills' : 'whole')}</Badge>
              <span className="min-w-0 flex-1 basis-40 text-[13px] text-muted">
                {threshold === null ? t('noLimit', { chars }) : t('size', { chars, threshold })}
              </span>
              <div className="flex items-center gap-2">
                {parts && (
                  <Button size="sm" busy={save.isPending} onClick={() => save.mutate(input)}>
                    {t('save')}
                  </Button>
                )}
                <CopyButton text={text} />
              </div>
            </div>
            {parts ? (
              <Spilled header={text.split('\n', 1)[0] ?? ''} parts={parts} />
            ) : (
              <pre className={`${TEXT} max-h-128 overflow-y-auto`} tabIndex={0}>
                {text}
              </pre>
            )}
          </Card>
        )
      }
    </Loaded>
  );
}

function Spilled({ header, parts }: { header: string; parts: NonNullable<Preview['parts']> }) {
  const t = useTranslations('providers.recall');
  const label = (part: keyof typeof parts) => (
    <p className="px-3.5 pt-2.5 text-xs font-medium text-muted">{t(part, { chars: countChars(parts[part]) })}</p>
  );
  const kept = (part: 'head' | 'tail') =>
    parts[part] && (
      <div>
        {label(part)}
        <pre className={TEXT}>{parts[part]}</pre>
      </div>
    );
  return (
    <>
      <pre className={TEXT}>{header}</pre>
      {kept('head')}
      {parts.middle && (
        <div role="group" aria-label={t('lost')} className="bg-sunken text-muted">
          {label('middle')}
          <pre className={`${TEXT} max-h-44 overflow-y-auto`} tabIndex={0}>
            {parts.middle}
          </pre>
        </div>
      )}
      {kept('tail')}
    </>
  );
}
