import { useQuery } from '@tanstack/react-query';
import { CircleArrowUp, LoaderCircle, RefreshCw } from 'lucide-react';
import { useTranslations } from 'next-intl';
import { useState } from 'react';
import type { Problem } from '@/server/rules/errors';
import { DEMO_BROKEN_BRANCH, DRIVERS, releaseLabel } from '@/server/rules/install/update';
import { trpc, useAction } from '../lib/api';
import { setUrlParams, useUrlChoice, useUrlParam } from '../lib/url-state';
import { Button } from '../ui/button';
import { Checkbox, Choices, Form, Input } from '../ui/fields';
import { ErrorNotice, Notice } from '../ui/notice';
import { Card } from '../ui/page';
import { Note } from '../ui/rows';
import { CopyButton, RelativeTime } from '../ui/text';
import { NoticeList } from './notice-list';
import { Fold, lacksInstall, NoInstall } from './parts';
import { PreflightFacts } from './preflight-facts';
import { ON_REQUEST, openRun } from './use-update';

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
