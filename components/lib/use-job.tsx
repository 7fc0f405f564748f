import { useMutation, useQuery } from '@tanstack/react-query';
import { useTranslations } from 'next-intl';
import { useEffect, useState } from 'react';
import type { JobKind } from '@/server/rules/jobs';
import { trpc } from './api';

const POLL_MS = 300;

/**
 * For a dialog whose request runs as a job. While it runs, `close` cancels it, and the dialog stays to show how it
 * ended. `bar` is its progress.
 */
export function useJob(kind: JobKind, running: boolean, onClose: () => void) {
  const t = useTranslations('update.jobs');
  const [cancelling, setCancelling] = useState(false);
  if (cancelling && !running) setCancelling(false);
  const jobs = useQuery(trpc.jobs.list.queryOptions(undefined, { enabled: running, refetchInterval: POLL_MS }));
  const { mutate: cancel } = useMutation(trpc.jobs.cancel.mutationOptions());
  // Asked again with each poll, because the cancel may reach the server before the job does.
  useEffect(() => {
    if (cancelling) cancel({ kind });
  }, [cancelling, cancel, kind, jobs.dataUpdatedAt]);

  const { step = 'starting', fraction, cancellable = true } = jobs.data?.jobs.find((job) => job.kind === kind) ?? {};
  const label = cancelling ? t(cancellable ? 'cancelling' : 'tooLate') : t(`steps.${step}`);
  const bar = running && (
    <label className="flex flex-col gap-1 text-[13px] text-muted">
      <span role="status">{label}…</span>
      <progress className="w-full" value={fraction} />
    </label>
  );
  return { bar, close: running ? () => setCancelling(true) : onClose };
}
