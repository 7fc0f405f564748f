'use client';

import { ChevronRight, Undo2 } from 'lucide-react';
import { useTranslations } from 'next-intl';
import { useEffect } from 'react';
import { releaseLabel } from '@/server/rules/install/update';
import { setUrlParams, useUrlChoice, useUrlParam } from '../lib/url-state';
import { Button } from '../ui/button';
import { useDialog } from '../ui/dialog';
import { Choices } from '../ui/fields';
import { Loaded } from '../ui/notice';
import { CardList, Page, Section } from '../ui/page';
import { RelativeTime } from '../ui/text';
import { ConfigView } from './config-view';
import { PointsView } from './points-view';
import { PreflightPanel } from './preflight-panel';
import { RollbackDialog } from './rollback-dialog';
import { RunBadge, RunPanel } from './run-panel';
import { UninstallForm, UninstallResult } from './uninstall-view';
import { openRun, useUpdateStatus, type RunSummary, type Status } from './use-update';

const VIEWS = ['update', 'points', 'config', 'uninstall'] as const;

export function UpdatePage() {
  const t = useTranslations('update');
  const [view, setView] = useUrlChoice('view', VIEWS);
  return (
    <Page title={t('title')} description={t('about')}>
      <Choices
        look="tabs"
        label={t('views.label')}
        value={view}
        onValue={setView}
        options={VIEWS.map((value) => ({ value, label: t(`views.${value}`) }))}
      />
      {view === 'update' && <UpdateView />}
      {view === 'points' && <PointsView />}
      {view === 'config' && <ConfigView />}
      {view === 'uninstall' && (
        <UninstallResult>
          <UninstallForm />
        </UninstallResult>
      )}
    </Page>
  );
}

function UpdateView() {
  return <Loaded query={useUpdateStatus()}>{(status) => <RunOrPreflight status={status} />}</Loaded>;
}

function RunOrPreflight({ status }: { status: Status }) {
  const t = useTranslations('update');
  const [rollback, askToRollBack] = useDialog(
    (close) => status.undoable && <RollbackDialog id={status.undoable} onClose={close} />,
  );
  const [chosen] = useUrlParam('run');
  const open = status.runs.find((run) => run.state !== 'done');
  const shown = /^[1-9]\d{0,8}$/.test(chosen) ? Number(chosen) : (open?.id ?? status.unseen);
  // A run that was found going on stays on show when it ends.
  useEffect(() => {
    if (shown !== undefined && chosen !== String(shown)) setUrlParams({ run: shown });
  }, [chosen, shown]);
  const others = status.runs.filter((run) => run.id !== shown);
  const undo = status.undoable !== undefined && shown === undefined && (
    <Button icon={Undo2} size="sm" onClick={askToRollBack}>
      {t('rollback.last')}
    </Button>
  );
  return (
    <>
      {shown === undefined ? (
        <PreflightPanel demo={status.demo} />
      ) : (
        <RunPanel key={shown} id={shown} status={status} />
      )}
      {others.length > 0 && (
        <Section title={t('run.history')} actions={undo}>
          <CardList>
            {others.map((run) => (
              <RunRow key={run.id} run={run} />
            ))}
          </CardList>
        </Section>
      )}
      {rollback}
    </>
  );
}

function RunRow({ run }: { run: RunSummary }) {
  const t = useTranslations('update.run');
  const releases = [releaseLabel(run.fromVersion, run.from), releaseLabel(run.toVersion, run.to)].filter(Boolean);
  return (
    <li>
      <button
        type="button"
        className="flex w-full items-center gap-3 px-3.5 py-2 text-left -outline-offset-2 hover:bg-sunken"
        onClick={() => openRun(run)}
      >
        <span className="flex min-w-0 flex-1 flex-wrap items-center gap-x-2.5 gap-y-0.5">
          <span className="font-medium">{t(`kinds.${run.kind}`)}</span>
          <RunBadge run={run} />
          <span className="text-[13px] text-muted">{[...new Set(releases)].join(' → ')}</span>
        </span>
        <span className="text-[13px] text-muted">
          <RelativeTime at={run.startedAt} />
        </span>
        <ChevronRight className="text-muted" />
      </button>
    </li>
  );
}
