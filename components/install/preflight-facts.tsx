import { useTranslations } from 'next-intl';
import type { ReactNode } from 'react';
import { releaseLabel, shortCommit, UNFOLDED_UP_TO } from '@/server/rules/install/update';
import { formatBytes } from '@/server/rules/limits';
import { Facts, Mono, Note } from '../ui/rows';
import { RelativeTime } from '../ui/text';
import { Fold } from './parts';
import type { Preflight } from './use-update';

const LISTED_FILES = 200;

export function PreflightFacts({ report }: { report: Preflight }) {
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
