import { useQuery } from '@tanstack/react-query';
import { CircleArrowUp, LoaderCircle, RefreshCw } from 'lucide-react';
import { useTranslations } from 'next-intl';
import { useState, type ReactNode } from 'react';
import type { Outputs } from '@/server/api/types';
import type { Problem } from '@/server/rules/errors';
import { DEMO_BROKEN_BRANCH, DRIVERS, releaseLabel, shortCommit, UNFOLDED_UP_TO } from '@/server/rules/install/update';
import { formatBytes } from '@/server/rules/limits';
import { trpc, useAction } from '../lib/api';
import { setUrlParams, useUrlChoice, useUrlParam } from '../lib/url-state';
import { Button } from '../ui/button';
import { Checkbox, Choices, Form, Input } from '../ui/fields';
import { ErrorNotice, Notice } from '../ui/notice';
import { Card } from '../ui/page';
import { Facts, Mono, Note } from '../ui/rows';
import { CopyButton, RelativeTime } from '../ui/text';
import { NoticeList } from './notice-list';
import { Fold, lacksInstall, NoInstall } from './parts';
import { ON_REQUEST, openRun } from './use-update';

type Preflight = Outputs['update']['check'];

const LISTED_FILES = 200;

function useChoices() {
  const [branch] = useUrlParam('branch');
  const [driver] = useUrlChoice('driver', DRIVERS);
  const [conversations] = useUrlParam('conversations');
  return { branch: branch || undefined, driver, conversations: conversations !== 'no' };
}

export function PreflightPanel({ demo }: { demo: boolean }) {
  const t = useTranslations('update.check');
  const choices = useChoices();
  const check = useQuery(trpc.update.check.queryOptions(choices, ON_REQUEST));
  const start = useAction(trpc.update.start, { inlineError: true, onSuccess: openRun });
  const report = check.data;
  const version = releaseLabel(report?.comparison?.version, report?.target?.commit);
  const isBroken = choices.branch === DEMO_BROKEN_BRANCH;
  const switchRelease = () => setUrlParams({ branch: isBroken ? undefined : DEMO_BROKEN_BRANCH });

  function wayOut({ code, details }: Problem) {
    if (code === 'install_managed' && details.command) return { action: <CopyButton text={String(details.command)} /> };
    if (code === 'launcher_missing')
      return { button: { label: t('useGit'), onClick: () => setUrlParams({ driver: 'git' }) } };
    if (code === 'not_enough_space' && details.fitsWithoutConversations === true)
      return { button: { label: t('withoutConversations'), onClick: () => setUrlParams({ conversations: 'no' }) } };
  }

  if (report?.blockers.some(lacksInstall)) return <NoInstall />;
  return (
    <section aria-label={t('heading')} className="flex flex-col gap-3">
      {demo && (
        <Notice button={{ label: t(isBroken ? 'tryGood' : 'tryBroken'), onClick: switchRelease }}>{t('demo')}</Notice>
      )}
      <ErrorNotice error={start.error ?? check.error} />
      {report?.blockers.map((problem) => (
        <ErrorNotice key={problem.code} error={problem} {...wayOut(problem)} />
      ))}
      <NoticeList notices={report?.notices} />
      <Card>
        <div className="flex flex-wrap items-center gap-3 p-3.5">
          <div className="min-w-0 flex-1 basis-52">
            <h2 className="flex items-center gap-2 text-base font-semibold wrap-anywhere" aria-live="polite">
              {check.isPending && <LoaderCircle className="animate-spin text-muted" />}
              {check.isPending ? t('checking') : t(report?.status ?? 'blocked', { version })}
            </h2>
            <Note>
              {report
                ? t.rich('checked', { time: () => <RelativeTime at={report.checkedAt} /> })
                : demo && check.isPending && t('preparingDemo')}
            </Note>
          </div>
          <div className="flex flex-wrap gap-2">
            {!check.isPending && (
              <Button icon={RefreshCw} busy={check.isFetching} onClick={() => void check.refetch()}>
                {t('again')}
              </Button>
            )}
            {report?.status === 'available' && (
              <Button
                icon={CircleArrowUp}
                variant="primary"
                busy={start.isPending}
                onClick={() => start.mutate(choices)}
              >
                {t('start')}
              </Button>
            )}
          </div>
        </div>
        {report && <PreflightFacts report={report} />}
        <Options />
      </Card>
    </section>
  );
}

function Options() {
  const t = useTranslations('update.options');
  const { branch = '', driver, conversations } = useChoices();
  const [isOpen] = useState(branch !== '' || driver !== 'hermes' || !conversations);
  return (
    <Fold title={t('heading')} open={isOpen}>
      <div className="flex flex-col gap-4">
        <BranchForm key={branch} branch={branch} />
        <div className="flex flex-col gap-1">
          <span className="font-medium">{t('driver')}</span>
          <Choices
            label={t('driver')}
            value={driver}
            onValue={(value) => setUrlParams({ driver: value === 'hermes' ? undefined : value })}
            options={DRIVERS.map((value) => ({ value, label: t(`drivers.${value}`) }))}
          />
          <p className="text-xs text-muted">{t(`driverHints.${driver}`)}</p>
        </div>
        <Checkbox
          label={t('conversations')}
          checked={conversations}
          onValue={(isOn) => setUrlParams({ conversations: isOn ? undefined : 'no' })}
        />
      </div>
    </Fold>
  );
}

/** The name also applies when the field is left, so that the button never starts on another branch than the one shown. */
function BranchForm({ branch }: { branch: string }) {
  const t = useTranslations('update.options');
  const [typed, setTyped] = useState(branch);
  const apply = () => setUrlParams({ branch: typed.trim() });
  return (
    <Form onSubmit={apply} className="max-w-sm">
      <Input
        label={t('branch')}
        hint={t('branchHint')}
        value={typed}
        maxLength={200}
        spellCheck={false}
        onValue={setTyped}
        onBlur={apply}
      />
    </Form>
  );
}

function PreflightFacts({ report }: { report: Preflight }) {
  const t = useTranslations('update.check');
  const { install, head, target, comparison, disk, gateways, uncommitted } = report;
  if (!install) return null;
  const version = (
    <>
      {releaseLabel(install.version, head?.commit)}{' '}
      <span className="text-muted">
        {head && (head.branch ? t('onBranch', { branch: head.branch }) : t('detached'))}
      </span>
    </>
  );
  const place = (
    <>
      <Mono>{install.directory}</Mono>
      <Note>
        {t(`methods.${install.method}`)}
        {install.method === 'git' && ` · ${t(`generations.${install.generation}`)}`}
      </Note>
    </>
  );
  const running = gateways.map(({ serves, pid }) => `${serves.join(' + ')} (pid ${pid})`);
  const { relation, incoming, incomingCount, localCommits, localCount, changedFiles, changedFileCount } =
    comparison ?? {};
  const isUncounted = comparison && incomingCount === undefined && relation !== 'unrelated';
  return (
    <>
      <Facts
        className="border-t p-3.5"
        facts={[
          [t('version'), version],
          [t('target'), target && t(`targets.${target.kind}`, { name: target.name })],
          [t('incomingLabel'), isUncounted && t('incomingUnknown')],
          [t('install'), place],
          [t('gateways'), running.join(', ') || t('noGateways')],
          [t('disk'), disk && t('diskValue', { free: formatBytes(disk.free), size: formatBytes(disk.restorePoint) })],
        ]}
      />
      <Listing kind="uncommitted" count={uncommitted.length} rows={fileRows(uncommitted)} />
      <Listing kind="incoming" count={incomingCount} rows={commitRows(incoming)} />
      <Listing kind="local" count={localCount} rows={commitRows(localCommits)} />
      {relation !== 'current' && <Listing kind="files" count={changedFileCount} rows={fileRows(changedFiles)} />}
    </>
  );
}

interface ListingProps {
  kind: 'uncommitted' | 'incoming' | 'local' | 'files';
  count?: number;
  rows: ReactNode[];
}

function Listing({ kind, count, rows }: ListingProps) {
  const t = useTranslations('update.check');
  if (!count) return null;
  return (
    <Fold title={t(kind, { count })} open={kind !== 'files' && count <= UNFOLDED_UP_TO}>
      <ul className="flex flex-col gap-1">
        {rows}
        {count > rows.length && <li className="text-muted">{t('more', { count: count - rows.length })}</li>}
      </ul>
    </Fold>
  );
}

function fileRows(files: readonly string[] = []): ReactNode[] {
  return files.slice(0, LISTED_FILES).map((file) => (
    <li key={file}>
      <Mono>{file}</Mono>
    </li>
  ));
}

function commitRows(commits: NonNullable<Preflight['comparison']>['incoming'] = []): ReactNode[] {
  return commits.map(({ commit, subject, at }) => (
    <li key={commit} className="flex items-baseline gap-3">
      <Mono className="shrink-0 text-muted">{shortCommit(commit)}</Mono>
      <span className="min-w-0 flex-1 wrap-anywhere">{subject}</span>
      <span className="text-[13px] text-muted max-sm:hidden">
        <RelativeTime at={at} />
      </span>
    </li>
  ));
}
