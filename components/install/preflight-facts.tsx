import { useTranslations } from 'next-intl';
import type { ReactNode } from 'react';
import { releaseLabel, shortCommit, UNFOLDED_UP_TO } from '@/server/rules/install/update';
import { formatBytes } from '@/server/rules/limits';
import { RelativeTime } from '../ui/text';
import { Fact, Facts, Fold, Mono } from './parts';
import type { Preflight } from './types';

const LISTED_FILES = 200;

export function PreflightFacts({ report }: { report: Preflight }) {
  const t = useTranslations('update.check');
  const { install, head, target, comparison, disk, gateways, uncommitted } = report;
  if (!install) return null;
  const { incomingCount = 0, localCount = 0 } = comparison ?? {};
  const fileCount = comparison?.relation === 'current' ? 0 : (comparison?.changedFileCount ?? 0);
  return (
    <>
      <Facts className="border-t p-3.5">
        <Fact label={t('version')}>
          {releaseLabel(install.version, head?.commit)}{' '}
          {head && (
            <span className="text-muted">{head.branch ? t('onBranch', { branch: head.branch }) : t('detached')}</span>
          )}
        </Fact>
        {target && <Fact label={t('target')}>{t(`targets.${target.kind}`, { name: target.name })}</Fact>}
        {comparison && comparison.incomingCount === undefined && comparison.relation !== 'unrelated' && (
          <Fact label={t('incomingLabel')}>{t('incomingUnknown')}</Fact>
        )}
        <Fact label={t('install')}>
          <Mono>{install.directory}</Mono>
          <span className="block text-[13px] text-muted">
            {t(`methods.${install.method}`)}
            {install.method === 'git' && ` · ${t(`generations.${install.generation}`)}`}
          </span>
        </Fact>
        <Fact label={t('gateways')}>
          {gateways.map(({ serves, pid }) => `${serves.join(' + ')} (pid ${pid})`).join(', ') || t('noGateways')}
        </Fact>
        {disk && (
          <Fact label={t('disk')}>
            {t('diskValue', { free: formatBytes(disk.free), size: formatBytes(disk.restorePoint) })}
          </Fact>
        )}
      </Facts>
      <Listing
        title={t('uncommitted', { count: uncommitted.length })}
        total={uncommitted.length}
        rows={fileRows(uncommitted)}
        open
      />
      <Listing
        title={t('incoming', { count: incomingCount })}
        total={incomingCount}
        rows={commitRows(comparison?.incoming)}
        open
      />
      <Listing
        title={t('local', { count: localCount })}
        total={localCount}
        rows={commitRows(comparison?.localCommits)}
        open
      />
      <Listing title={t('files', { count: fileCount })} total={fileCount} rows={fileRows(comparison?.changedFiles)} />
    </>
  );
}

function Listing({ title, total, rows, open }: { title: string; total: number; rows: ReactNode[]; open?: boolean }) {
  const t = useTranslations('update.check');
  if (total === 0) return null;
  return (
    <Fold title={title} open={open && total <= UNFOLDED_UP_TO}>
      <ul className="flex flex-col gap-1">
        {rows}
        {total > rows.length && <li className="text-muted">{t('more', { count: total - rows.length })}</li>}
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
