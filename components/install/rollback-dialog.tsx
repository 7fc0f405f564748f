import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { Undo2 } from 'lucide-react';
import { useTranslations } from 'next-intl';
import { useState } from 'react';
import type { Outputs } from '@/server/api/types';
import { releaseLabel } from '@/server/rules/install/update';
import { trpc, useAction } from '../lib/api';
import { Confirm, Dialog, DialogButton } from '../ui/dialog';
import { Checkbox } from '../ui/fields';
import { Loaded } from '../ui/notice';
import { Facts, Mono } from '../ui/rows';
import { RelativeTime } from '../ui/text';
import { NoticeList } from './notice-list';
import { DiffList } from './parts';
import { ON_REQUEST, openRun } from './use-update';

export function RollbackButton({ id, size }: { id: string; size?: 'sm' }) {
  const t = useTranslations('update.rollback');
  return (
    <DialogButton icon={Undo2} size={size} dialog={(close) => <RollbackDialog id={id} onClose={close} />}>
      {t('open')}
    </DialogButton>
  );
}

export function RollbackDialog({ id, onClose }: { id: string; onClose: () => void }) {
  const t = useTranslations('update.rollback');
  const [memory, setMemory] = useState(false);
  const [conversations, setConversations] = useState(false);
  const input = { id, memory, conversations };
  const preview = useQuery(
    trpc.update.rollbackPlan.queryOptions(input, { ...ON_REQUEST, placeholderData: keepPreviousData }),
  );
  const rollback = useAction(trpc.update.rollback, {
    inlineError: true,
    onSuccess(run) {
      onClose();
      openRun(run);
    },
  });
  return (
    <Dialog wide title={t('title')} description={t('about')} onClose={onClose}>
      <Loaded query={preview}>
        {(plan) => (
          <>
            <PlanFacts plan={plan} />
            <div className="flex flex-wrap gap-x-6 gap-y-2 empty:hidden">
              {plan.memory.length > 0 && <Checkbox label={t('alsoMemory')} checked={memory} onValue={setMemory} />}
              {plan.hasConversations && (
                <Checkbox label={t('alsoConversations')} checked={conversations} onValue={setConversations} />
              )}
            </div>
            <NoticeList notices={plan.notices} />
            <DiffList diffs={plan.config} />
          </>
        )}
      </Loaded>
      <Confirm
        sticky
        label={t('title')}
        action={rollback}
        danger={preview.data?.notices.some(({ code }) => code === 'point_broken')}
        disabled={!preview.data || preview.isPlaceholderData}
        onConfirm={() => rollback.mutate(input)}
      />
    </Dialog>
  );
}

function PlanFacts({ plan }: { plan: Outputs['update']['rollbackPlan'] }) {
  const t = useTranslations('update.rollback');
  const point = (
    <>
      <Mono>{plan.restorePoint}</Mono>{' '}
      <span className="text-muted">
        <RelativeTime at={plan.createdAt} />
      </span>
    </>
  );
  const { from, to, fromVersion, toVersion } = plan.code ?? {};
  const move = from !== to && `${releaseLabel(fromVersion, from)} → ${releaseLabel(toVersion, to)}`;
  const packages = plan.packages.map(({ name, from, to }) => `${name} ${from ?? t('absent')} → ${to ?? t('removed')}`);
  const config = plan.config.map(({ profile, file }) => `${file} (${profile})`);
  const memory = plan.memory.map(({ restore, ...values }) => t(restore ? 'memoryRestored' : 'memoryKept', values));
  const databases = plan.databases.map(({ profile }) => t('conversationsRestored', { profile }));
  return (
    <Facts
      facts={[
        [t('point'), point],
        [t('code'), move || t('stays')],
        [t('packages'), packages.join('\n') || t('samePackages')],
        [t('config'), config.join('\n') || t('unchanged')],
        [t('memory'), memory.join('\n') || t('unchanged')],
        [t('conversations'), databases.join('\n') || t('conversationsKept')],
        [t('gateways'), plan.gateways.join(', ') || t('none')],
      ]}
    />
  );
}
