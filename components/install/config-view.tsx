import { useQuery } from '@tanstack/react-query';
import { useTranslations } from 'next-intl';
import { trpc, useAction } from '../lib/api';
import { useProfile } from '../lib/profile';
import { Button } from '../ui/button';
import { ErrorNotice, Loaded, Notice } from '../ui/notice';
import { Section } from '../ui/page';
import { lacksInstall, NoInstall } from './no-install';
import { NoticeList } from './notice-list';
import { OptionOffers } from './option-offers';
import { DiffList, Mono, OptionCards } from './parts';
import type { ConfigOption, ConfigReport } from './types';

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
  return report && <OptionOffers profile={report.profile} kind="new" options={report.new} />;
}

function Report({ report }: { report: ConfigReport }) {
  const t = useTranslations('update.config');
  const migrate = useAction(trpc.update.migrateConfig, { inlineError: true });
  const { profile, version, latest = 0, behind, comparedWith } = report;
  const state = version === undefined ? 'noFile' : behind === undefined ? 'unknown' : behind ? 'behind' : 'current';
  const button = behind !== false && (
    <Button variant="primary" size="sm" busy={migrate.isPending} onClick={() => migrate.mutate({ profile })}>
      {t('migrate')}
    </Button>
  );
  return (
    <>
      <div className="flex flex-col gap-2">
        <Notice tone={behind ? 'warning' : state === 'current' ? 'success' : 'neutral'} action={button}>
          {t(state, { profile, version: version ?? 0, latest })}{' '}
          {migrate.data?.restorePoint && t('migrated', { id: migrate.data.restorePoint })}
        </Notice>
        <ErrorNotice error={migrate.error} />
        <NoticeList notices={migrate.data?.notices ?? []} />
        <DiffList diffs={migrate.data?.diffs ?? []} />
        {!comparedWith && <p className="text-muted">{report.hasDefaults ? t('noEarlier') : t('noDefaults')}</p>}
      </div>
      <OptionOffers profile={profile} kind="new" options={report.new} />
      <OptionOffers profile={profile} kind="skipped" options={report.skipped} />
      <OptionList
        title={t('changed')}
        description={t('since', { release: comparedWith ?? '' })}
        options={report.changed}
      />
      <OptionList title={t('overridden')} options={report.overridden} />
    </>
  );
}

function OptionList({ title, description, options }: { title: string; description?: string; options: ConfigOption[] }) {
  const t = useTranslations('update.config');
  if (options.length === 0) return null;
  return (
    <Section title={title} description={description}>
      <OptionCards label={title} count={options.length}>
        {options.map((option) => (
          <li
            key={option.key}
            className="grid items-baseline gap-x-5 gap-y-0.5 px-3.5 py-2 text-[13px] lg:grid-cols-[3fr_2fr_2fr]"
          >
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
        ))}
      </OptionCards>
    </Section>
  );
}
