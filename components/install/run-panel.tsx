import { useQuery } from '@tanstack/react-query';
import { ArrowLeft } from 'lucide-react';
import { useTranslations } from 'next-intl';
import { useEffect, type ReactNode } from 'react';
import { releaseLabel } from '@/server/rules/install/update';
import { trpc, useAction } from '../lib/api';
import { setUrlParams } from '../lib/url-state';
import { useVisible } from '../lib/use-visible';
import { Button } from '../ui/button';
import { ErrorNotice, Loaded } from '../ui/notice';
import { Section } from '../ui/page';
import { Note } from '../ui/rows';
import { Badge, RelativeTime, type Tone } from '../ui/text';
import { NewOptions } from './config-view';
import { NoticeList } from './notice-list';
import { DiffList } from './parts';
import { RollbackButton } from './rollback-dialog';
import { StepList } from './step-list';
import { openRun, POLL_MS, stateOf, type Run, type RunSummary, type Status } from './use-update';

const TONES: Record<ReturnType<typeof stateOf>, Tone> = {
  running: 'accent',
  interrupted: 'danger',
  updated: 'success',
  partial: 'warning',
  restarted: 'success',
  up_to_date: 'neutral',
  refused: 'warning',
  rolled_back: 'warning',
  failed: 'danger',
};

export function RunBadge({ run }: { run: RunSummary }) {
  const t = useTranslations('update.run.states');
  return <Badge tone={TONES[stateOf(run)]}>{t(stateOf(run))}</Badge>;
}

export function RunPanel({ id, status }: { id: number; status: Status }) {
  const t = useTranslations('update.run');
  const query = useQuery(
    trpc.update.run.queryOptions(
      { id },
      { refetchInterval: ({ state }) => state.data?.state === 'running' && POLL_MS },
    ),
  );
  const { mutate: markSeen, isPending } = useAction(trpc.update.seen);
  const visible = useVisible();
  // A tab in the background has shown nothing to anyone.
  const isSeenNow = visible && status.unseen === id && query.data?.state === 'done';
  useEffect(() => {
    if (isSeenNow) markSeen({ id });
  }, [isSeenNow, markSeen, id]);
  return (
    <>
      {status.runs.every((run) => run.state === 'done') && (
        <Button
          variant="ghost"
          size="sm"
          icon={ArrowLeft}
          className="-my-2 -ml-2 self-start"
          disabled={isPending}
          onClick={() => setUrlParams({ run: undefined }, 'push')}
        >
          {t('close')}
        </Button>
      )}
      <Loaded query={query}>
        {(run) => <RunDetail run={run} isUndoable={run.restorePoint === status.undoable} />}
      </Loaded>
    </>
  );
}

function RunDetail({ run, isUndoable }: { run: Run; isUndoable: boolean }) {
  const t = useTranslations('update.run');
  const isCurrentUpdate = run.outcome === 'updated' && isUndoable;
  const rollback = run.restorePoint && run.kind === 'update' && <RollbackButton id={run.restorePoint} />;
  return (
    <>
      <section className="flex flex-col gap-3">
        <div className="flex flex-wrap items-center gap-3">
          <div className="min-w-0 flex-1 basis-60">
            <h2 className="text-base font-semibold wrap-anywhere" aria-live="polite">
              <Headline run={run} />
            </h2>
            <Note className="mt-0.5 flex flex-wrap items-center gap-x-2">
              <RunBadge run={run} />
              {run.state === 'running' ? t(phaseOf(run)) : <RelativeTime at={run.startedAt} />}
            </Note>
          </div>
          {run.state === 'interrupted' ? (
            <InterruptedActions>{rollback}</InterruptedActions>
          ) : (
            isCurrentUpdate && rollback
          )}
        </div>
        <ErrorNotice error={run.error} />
        <ErrorNotice error={run.recoveryError} title={t('recovery')} />
        <NoticeList notices={run.notices} />
        {run.savedPoint && run.state !== 'running' && (
          <p className="text-muted">{t('saved', { id: run.savedPoint })}</p>
        )}
        {run.steps.some(({ status, reason }) => status !== 'skipped' || reason) && (
          <StepList label={t('steps')} steps={run.steps} />
        )}
      </section>
      {run.recovery.length > 0 && (
        <Section title={t('recovery')}>
          <StepList label={t('recovery')} steps={run.recovery} />
        </Section>
      )}
      {run.diffs.length > 0 && run.recovery.length === 0 && (
        <Section title={t('stepNames.config')}>
          <DiffList diffs={run.diffs} />
        </Section>
      )}
      {isCurrentUpdate && <NewOptions />}
    </>
  );
}

function Headline({ run }: { run: Run }) {
  const t = useTranslations('update.run');
  const state = stateOf(run);
  if (state === 'running') return t(`running.${run.recovery.length > 0 ? 'rollback' : run.kind}`);
  const version = releaseLabel(run.toVersion, run.to) || (run.restorePoint ?? '');
  if (state !== 'rolled_back' || run.kind !== 'update') return t(`headlines.${state}`, { version });
  return t(`headlines.${run.error?.code === 'home_altered' ? 'altered' : 'undone'}`, { version });
}

function phaseOf({ steps, recovery }: Run): 'checking' | 'verifying' | 'detached' {
  if (steps.every(({ status }) => status === 'pending')) return 'checking';
  return [...steps, ...recovery].some(({ status }) => status === 'pending' || status === 'running')
    ? 'detached'
    : 'verifying';
}

function InterruptedActions({ children }: { children: ReactNode }) {
  const t = useTranslations('update.run');
  const finish = useAction(trpc.update.finish, { onSuccess: openRun });
  const dismiss = useAction(trpc.update.dismiss, { onSuccess: () => setUrlParams({ run: undefined }) });
  return (
    <div className="flex flex-wrap gap-2">
      <Button variant="primary" busy={finish.isPending} onClick={() => finish.mutate()}>
        {t('finish')}
      </Button>
      {children}
      <Button variant="ghost" busy={dismiss.isPending} onClick={() => dismiss.mutate()}>
        {t('dismiss')}
      </Button>
    </div>
  );
}
