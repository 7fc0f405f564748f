import { useQuery } from '@tanstack/react-query';
import { useTranslations } from 'next-intl';
import { useEffect, useRef, useState } from 'react';
import type { Outputs } from '@/server/api/types';
import { trpc, useAction } from '../lib/api';
import { useProfile } from '../lib/profile';
import { Button } from '../ui/button';
import { Dialog, DialogActions } from '../ui/dialog';
import { Checkbox } from '../ui/fields';
import { ErrorNotice, Loaded, Notice } from '../ui/notice';
import { Facts } from '../ui/rows';
import type { Status } from './provider-queries';

type Plan = Outputs['providers']['plugins']['plan'];
type Job = NonNullable<Outputs['providers']['plugins']['progress']['job']>;

const POLL_MS = 400;

export function InstallDialog({ provider, onClose }: { provider: Status; onClose: () => void }) {
  const t = useTranslations('providers.install');
  const profile = useProfile();
  const { plugins } = trpc.providers;
  const { name } = provider;
  const [activate, setActivate] = useState(true);
  const plan = useQuery(plugins.plan.queryOptions({ profile, name }));
  const progress = useQuery(
    plugins.progress.queryOptions(
      { profile },
      { refetchInterval: (query) => query.state.data?.job?.status === 'running' && POLL_MS },
    ),
  );
  const install = useAction(plugins.install, { inlineError: true });
  const latest = progress.data?.job;
  // An install that finished long ago says nothing about a plugin that has since been removed.
  const job = latest?.name === name && (latest.status !== 'done' || provider.installed) ? latest : undefined;
  const canStart = plan.data && !plan.data.blocker && !provider.installed && job?.status !== 'running';
  const previous = plan.data?.replaces ?? null;
  const start = () => install.mutate({ profile, name, activate, sha: plan.data?.entry?.sha, replaces: previous });
  return (
    <Dialog wide title={t('title', { provider: provider.title })} description={t('about')} onClose={onClose}>
      {job ? <Progress job={job} /> : <Loaded query={plan}>{(data) => <Entry plan={data} />}</Loaded>}
      <ErrorNotice error={install.error} />
      {canStart && (
        <Checkbox
          label={previous ? t('activateInstead', { previous }) : t('activate')}
          checked={activate}
          onValue={setActivate}
        />
      )}
      {canStart && activate && previous && <Notice tone="warning">{t('switches', { previous })}</Notice>}
      <DialogActions>
        {canStart && (
          <Button variant="primary" busy={install.isPending} onClick={start}>
            {t(job ? 'retry' : 'start')}
          </Button>
        )}
      </DialogActions>
    </Dialog>
  );
}

function Entry({ plan: { entry, blocker } }: { plan: Plan }) {
  const t = useTranslations('providers.install');
  if (!entry) return <ErrorNotice error={blocker} />;
  return (
    <>
      <Notice tone="warning" title={t('disclosure')}>
        <p className="user-text">{entry.disclosure ?? t('noDisclosure')}</p>
      </Notice>
      <Facts
        className="gap-x-4 gap-y-1 text-[13px] [&_dd]:font-mono"
        facts={[
          [t('facts.repo'), [entry.repo, entry.subdir].filter(Boolean).join('#')],
          [t('facts.commit'), entry.sha],
          [t('facts.version'), entry.version],
          [t('facts.maintainer'), [entry.maintainer, entry.tier].filter(Boolean).join(' · ')],
          [t('facts.needs'), entry.requiresEnv.join(', ')],
        ]}
      />
      {entry.knownIssues.map((issue) => (
        <Notice key={issue} title={t('knownIssue')}>
          {issue}
        </Notice>
      ))}
      <details open={!entry.disclosure}>
        <summary className="cursor-pointer font-medium">{t('description')}</summary>
        <p className="mt-2 text-muted user-text">{entry.description}</p>
      </details>
      <ErrorNotice error={blocker} tone="neutral" />
    </>
  );
}

function Progress({ job: { status, lines, result, problem } }: { job: Job }) {
  const t = useTranslations('providers.install');
  const log = useRef<HTMLPreElement>(null);
  useEffect(() => {
    log.current?.scrollTo({ top: log.current.scrollHeight });
  }, [lines]);
  return (
    <>
      <pre
        ref={log}
        role="log"
        aria-label={t('output')}
        tabIndex={0}
        className="h-64 overflow-y-auto rounded-lg border bg-sunken p-3 font-mono text-[12.5px] leading-relaxed user-text"
      >
        {lines.join('\n')}
      </pre>
      {status === 'running' && <Notice>{t('running')}</Notice>}
      <ErrorNotice error={problem} />
      {result && (
        <Notice tone="success" title={t('done', { directory: result.directory })}>
          {result.replaced ? t('replaced', { previous: result.replaced }) : t(result.active ? 'active' : 'inactive')}{' '}
          {result.restartNeeded && t('restart')}
        </Notice>
      )}
      {result?.outcome === 'installed' && !result.atPin && <Notice tone="warning">{t('offPin')}</Notice>}
    </>
  );
}
