import { useQuery } from '@tanstack/react-query';
import { ChevronRight } from 'lucide-react';
import { useTranslations } from 'next-intl';
import { useState, type ComponentProps, type ReactNode } from 'react';
import { toast } from 'sonner';
import type { Outputs } from '@/server/api/types';
import { UNFOLDED_UP_TO } from '@/server/rules/install/update';
import { isSecretName } from '@/server/rules/mask-secrets';
import { trpc, useAction } from '../lib/api';
import { useProfile } from '../lib/profile';
import { Button } from '../ui/button';
import { Form, Input, Select } from '../ui/fields';
import { ErrorNotice, Loaded, Notice } from '../ui/notice';
import { CardList, Section } from '../ui/page';
import { Mono, Note } from '../ui/rows';
import { NoticeList } from './notice-list';
import { DiffList, lacksInstall, NoInstall } from './parts';

type ConfigReport = Outputs['update']['checkConfig'];
type ConfigOption = ConfigReport['new'][number];

function useConfigReport() {
  return useQuery(trpc.update.checkConfig.queryOptions({ profile: useProfile() }));
}

export function ConfigView() {
  const query = useConfigReport();
  if (lacksInstall(query.error)) return <NoInstall />;
  return <Loaded query={query}>{(report) => <Report key={report.profile} report={report} />}</Loaded>;
}

/** For the end of an update, which has already warned of a config that cannot be read. */
export function NewOptions() {
  const report = useConfigReport().data;
  return report && <Offers report={report} kind="new" />;
}

function Report({ report }: { report: ConfigReport }) {
  const t = useTranslations('update.config');
  const { data, error, isPending, mutate } = useAction(trpc.update.migrateConfig, { inlineError: true });
  const { profile, version, latest = 0, behind, comparedWith, changed, overridden } = report;
  const state = version === undefined ? 'noFile' : behind === undefined ? 'unknown' : behind ? 'behind' : 'current';
  const valuesOf = (option: ConfigOption) => <Values key={option.key} option={option} />;
  return (
    <>
      <div className="flex flex-col gap-2">
        <Notice
          tone={behind ? 'warning' : state === 'current' ? 'success' : 'neutral'}
          button={
            behind !== false && {
              label: t('migrate'),
              variant: 'primary',
              busy: isPending,
              onClick: () => mutate({ profile }),
            }
          }
        >
          {t(state, { profile, version: version ?? 0, latest })}{' '}
          {data?.restorePoint && t('migrated', { id: data.restorePoint })}
        </Notice>
        <ErrorNotice error={error} />
        <NoticeList notices={data?.notices} />
        <DiffList diffs={data?.diffs ?? []} />
        {!comparedWith && <p className="text-muted">{t(report.hasDefaults ? 'noEarlier' : 'noDefaults')}</p>}
      </div>
      <Offers report={report} kind="new" />
      <Offers report={report} kind="skipped" />
      {changed.length > 0 && (
        <OptionSection title={t('changed')} description={t('since', { release: comparedWith ?? '' })}>
          {changed.map(valuesOf)}
        </OptionSection>
      )}
      {overridden.length > 0 && <OptionSection title={t('overridden')}>{overridden.map(valuesOf)}</OptionSection>}
    </>
  );
}

function OptionSection({
  children,
  ...heading
}: ComponentProps<typeof Section> & { title: string; children: ReactNode[] }) {
  const t = useTranslations('update.config');
  // Fixed at first sight, so that the list does not fold or jump while options are being set.
  const [isFolded, setFolded] = useState(children.length > UNFOLDED_UP_TO);
  return (
    <Section {...heading}>
      {isFolded ? (
        <Button icon={ChevronRight} className="self-start" onClick={() => setFolded(false)}>
          {t('showAll', { count: children.length })}
        </Button>
      ) : (
        <CardList aria-label={heading.title}>{children}</CardList>
      )}
    </Section>
  );
}

function Values({ option }: { option: ConfigOption }) {
  const t = useTranslations('update.config');
  return (
    <li className="grid items-baseline gap-x-5 gap-y-0.5 px-3.5 py-2 text-[13px] lg:grid-cols-[3fr_2fr_2fr]">
      <Mono className="font-medium">{option.key}</Mono>
      <span className="min-w-0 text-muted">
        {t('default')} <Mono>{[option.previousDefault, option.default].filter(Boolean).join(' → ')}</Mono>
      </span>
      {option.value !== undefined && (
        <span className="min-w-0">
          <span className="text-muted">{t('yours')}</span> <Mono>{option.value}</Mono>
        </span>
      )}
    </li>
  );
}

/** Each option with its default, to set or to skip. */
function Offers({ report, kind }: { report: ConfigReport; kind: 'new' | 'skipped' }) {
  const t = useTranslations('update.config');
  const skip = useAction(trpc.update.chooseOptions);
  const { profile, [kind]: options } = report;
  if (options.length === 0) return null;
  const skipAll = kind === 'new' && options.length > 1 && (
    <Button
      size="sm"
      busy={skip.isPending}
      onClick={() => skip.mutate({ profile, skip: options.map(({ key }) => key) })}
    >
      {t('skipAll')}
    </Button>
  );
  return (
    <OptionSection title={t(kind, { profile })} description={kind === 'new' && t('newAbout')} actions={skipAll}>
      {options.map((option) => (
        <Offer key={option.key} profile={profile} option={option} canSkip={kind === 'new'} />
      ))}
    </OptionSection>
  );
}

function Offer({ profile, option, canSkip }: { profile: string; option: ConfigOption; canSkip: boolean }) {
  const t = useTranslations('update.config');
  const { key, type } = option;
  const [typed, setTyped] = useState('');
  const choose = useAction(trpc.update.chooseOptions, {
    inlineError: true,
    onSuccess: (_report, { set }) => set && toast.success(t('wasSet', { key })),
  });
  const control = { 'aria-label': t('valueFor', { key }), value: typed, onValue: setTyped, className: 'h-7 w-40' };
  return (
    <li className="flex flex-col gap-2 px-3.5 py-2">
      <Form
        className="flex-row flex-wrap items-center gap-2"
        onSubmit={() => choose.mutate({ profile, set: { [key]: typed } })}
      >
        <div className="min-w-0 flex-1 basis-56">
          <Mono className="font-medium">{key}</Mono>
          <Note>
            {t('default')} <Mono>{option.default}</Mono>
          </Note>
        </div>
        {type === 'boolean' ? (
          <Select {...control} options={['true', 'false']}>
            <option value="">{t('default')}</option>
          </Select>
        ) : (
          <Input {...control} type={isSecretName(key) ? 'password' : 'text'} placeholder={t('default')} />
        )}
        <Button type="submit" size="sm" disabled={typed === ''} busy={choose.isPending && typed !== ''}>
          {t('set')}
        </Button>
        {canSkip && (
          <Button variant="ghost" size="sm" onClick={() => choose.mutate({ profile, skip: [key] })}>
            {t('skip')}
          </Button>
        )}
      </Form>
      <ErrorNotice error={choose.error} />
    </li>
  );
}
