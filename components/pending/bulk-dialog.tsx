import { useTranslations } from 'next-intl';
import { useMemo, useState, type ReactNode } from 'react';
import type { Outputs } from '@/server/api/types';
import { planBulkApproval } from '@/server/rules/pending/bulk';
import { STORES } from '@/server/rules/targets';
import { countChars } from '@/server/rules/text';
import { trpc, useAction } from '../lib/api';
import { useProfile } from '../lib/profile';
import { UsageMeter } from '../memory/usage-meter';
import { Confirm, Dialog, DialogActions } from '../ui/dialog';
import { Checkbox } from '../ui/fields';
import { Badge, Caption } from '../ui/text';
import { asSeen, gistOf, keyOf, QUEUE_ONLY, type Item, type Queue } from './items';
import { RecordIcon, StatusBadge } from './record-parts';
import { useReasonText } from './review-notices';

const MAX_LISTED = 100;

export interface BulkRequest {
  action: 'approve' | 'reject' | 'rejectStale';
  /** As they were shown when the dialog opened. What arrives or changes later is not decided. */
  items: readonly Item[];
}

interface BulkDialogProps extends BulkRequest {
  stores: Queue['stores'];
  onStart: () => void;
  /** Some were decided, and this decision is one of them. */
  onDecided: (message: string, decision: number) => void;
  /** Every item was decided, so there is nothing to report. */
  onDone: () => void;
  onClose: () => void;
}

type Results = Outputs['pending']['approveAll']['results'];

/** Says what deciding many will do, and afterwards what became of each one that was not decided. */
export function BulkDialog({ action, items, stores, onStart, onDecided, onDone, onClose }: BulkDialogProps) {
  const t = useTranslations('pending.bulk');
  const profile = useProfile();
  const [force, setForce] = useState(false);
  const [results, setResults] = useState<Results>();
  // The stores fill up while the approvals run, which must not count them twice.
  const [storesBefore, setStoresBefore] = useState<Queue['stores']>();
  const shown = storesBefore ?? stores;
  const { going, doubtful, noRoom, sizes } = useMemo(() => {
    if (action === 'approve') return planBulkApproval(items, shown, force);
    return { going: items, doubtful: [], noRoom: [], sizes: [] };
  }, [action, items, shown, force]);

  function onSuccess(report: { results: Results }) {
    const made = report.results.flatMap(({ decision }) => decision ?? []);
    if (made[0]) onDecided(t(action === 'approve' ? 'approved' : 'rejected', { count: made.length }), made[0]);
    if (made.length < report.results.length) setResults(report.results);
    else onDone();
  }
  const approving = useAction(trpc.pending.approveAll, { ...QUEUE_ONLY, inlineError: true, onSuccess });
  const rejecting = useAction(trpc.pending.rejectAll, { ...QUEUE_ONLY, inlineError: true, onSuccess });
  function run() {
    onStart();
    setStoresBefore(stores);
    const request = { profile, items: items.map(asSeen) };
    if (action === 'approve') approving.mutate({ ...request, force });
    else rejecting.mutate({ ...request, onlyStale: action === 'rejectStale' });
  }

  if (results) return <Report action={action} items={items} results={results} onClose={onClose} />;
  const listed = new Set([...going, ...doubtful, ...noRoom]);
  const notReady = items.filter((item) => !listed.has(item));

  return (
    <Dialog title={t(`${action}.title`)} description={t(`${action}.about`)} onClose={onClose}>
      <ItemLines
        title={t(action === 'approve' ? 'willApprove' : 'willReject', { count: going.length })}
        items={going}
      />
      {sizes.map(({ target, usedAfter, limit }) => (
        <UsageMeter
          key={target}
          label={t('afterwards', { file: STORES[target].fileName })}
          entryChars={shown[target].entries.map(countChars)}
          limit={limit}
          usedAfter={usedAfter}
        />
      ))}
      <ItemLines
        title={t('noRoom', { count: noRoom.length })}
        items={noRoom}
        badge={() => <StatusBadge status="over_budget" />}
      />
      {!force && (
        <ItemLines
          title={t('held', { count: doubtful.length })}
          items={doubtful}
          badge={(item) => <Badge tone="warning">{t(item.warnings.length > 0 ? 'losesText' : 'competes')}</Badge>}
        />
      )}
      {doubtful.length > 0 && (
        <Checkbox label={t('force', { count: doubtful.length })} checked={force} onValue={setForce} />
      )}
      <ItemLines
        title={t('notReady', { count: notReady.length })}
        items={notReady}
        badge={(item) => <StatusBadge status={item.status} />}
      />
      <Confirm
        autoFocus
        action={action === 'approve' ? approving : rejecting}
        label={t(action === 'approve' ? 'approveCount' : 'rejectCount', { count: going.length })}
        disabled={going.length === 0}
        onConfirm={run}
      />
    </Dialog>
  );
}

function Report({ action, items, results, onClose }: BulkRequest & { results: Results; onClose: () => void }) {
  const t = useTranslations('pending.bulk');
  const reasonText = useReasonText();
  const left = results.filter(({ reason }) => reason);
  const gists = new Map(items.map((item) => [item.id, gistOf(item)]));
  const title = t(action === 'approve' ? 'approved' : 'rejected', { count: results.length - left.length });
  return (
    <Dialog title={title} description={t('left', { count: left.length })} onClose={onClose}>
      <ul
        tabIndex={0}
        aria-label={t('left', { count: left.length })}
        className="max-h-[50dvh] divide-y overflow-y-auto rounded-md border"
      >
        {left.map(({ id, outcome, reason }, index) => (
          <li key={index} className="px-2.5 py-2">
            <div className="flex items-center gap-2">
              <span className="flex-1 truncate font-medium">{gists.get(id) || id}</span>
              <Badge tone={outcome === 'failed' ? 'danger' : 'warning'}>
                {t(outcome === 'failed' ? 'failed' : 'skipped')}
              </Badge>
            </div>
            <p className="text-[13px] wrap-anywhere text-muted">{reason && reasonText(reason)}</p>
          </li>
        ))}
      </ul>
      <DialogActions />
    </Dialog>
  );
}

interface ItemLinesProps {
  title: string;
  items: readonly Item[];
  badge?: (item: Item) => ReactNode;
}

function ItemLines({ title, items, badge }: ItemLinesProps) {
  const t = useTranslations('pending.bulk');
  if (items.length === 0) return null;
  return (
    <div className="flex flex-col gap-1.5">
      <Caption>{title}</Caption>
      <ul
        tabIndex={0}
        aria-label={title}
        className="max-h-40 divide-y overflow-y-auto rounded-md border *:flex *:h-8 *:items-center *:gap-2 *:px-2.5"
      >
        {items.slice(0, MAX_LISTED).map((item) => (
          <li key={keyOf(item)}>
            <RecordIcon record={item} />
            <span className="flex-1 truncate">{gistOf(item) || item.id}</span>
            {badge?.(item)}
          </li>
        ))}
        {items.length > MAX_LISTED && <li className="text-muted">{t('more', { count: items.length - MAX_LISTED })}</li>}
      </ul>
    </div>
  );
}
