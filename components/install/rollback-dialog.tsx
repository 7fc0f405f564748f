import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { useTranslations } from 'next-intl';
import { useState } from 'react';
import { releaseLabel } from '@/server/rules/install/update';
import { trpc, useAction } from '../lib/api';
import { Button } from '../ui/button';
import { Dialog, DialogActions, DialogFooter } from '../ui/dialog';
import { Checkbox } from '../ui/fields';
import { ErrorNotice, Loaded } from '../ui/notice';
import { RelativeTime } from '../ui/text';
import { NoticeList } from './notice-list';
import { DiffList, Fact, Facts, Mono } from './parts';
import type { RollbackPlan } from './types';
import { ON_REQUEST, openRun } from './use-update';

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
      <DialogFooter>
        <ErrorNotice error={rollback.error} />
        <DialogActions>
          <Button
            variant={preview.data?.notices.some(({ code }) => code === 'point_broken') ? 'danger' : 'primary'}
            disabled={!preview.data || preview.isPlaceholderData}
            busy={rollback.isPending}
            onClick={() => rollback.mutate(input)}
          >
            {t('confirm')}
          </Button>
        </DialogActions>
      </DialogFooter>
    </Dialog>
  );
}

function PlanFacts({ plan }: { plan: RollbackPlan }) {
  const t = useTranslations('update.rollback');
  const { code, packages, config, memory, databases, gateways } = plan;
  const lines = (texts: string[], otherwise: string) => (
    <span className="whitespace-pre-line">{texts.join('\n') || otherwise}</span>
  );
  return (
    <Facts>
      <Fact label={t('point')}>
        <Mono>{plan.restorePoint}</Mono>{' '}
        <span className="text-muted">
          <RelativeTime at={plan.createdAt} />
        </span>
      </Fact>
      <Fact label={t('code')}>
        {code && code.from !== code.to
          ? `${releaseLabel(code.fromVersion, code.from)} → ${releaseLabel(code.toVersion, code.to)}`
          : t('stays')}
      </Fact>
      <Fact label={t('packages')}>
        {lines(
          packages.map(({ name, from, to }) => `${name} ${from ?? t('absent')} → ${to ?? t('removed')}`),
          t('samePackages'),
        )}
      </Fact>
      <Fact label={t('config')}>
        {lines(
          config.map(({ profile, file }) => `${file} (${profile})`),
          t('unchanged'),
        )}
      </Fact>
      <Fact label={t('memory')}>
        {lines(
          memory.map(({ restore, ...values }) => t(restore ? 'memoryRestored' : 'memoryKept', values)),
          t('unchanged'),
        )}
      </Fact>
      <Fact label={t('conversations')}>
        {lines(
          databases.map(({ profile }) => t('conversationsRestored', { profile })),
          t('conversationsKept'),
        )}
      </Fact>
      <Fact label={t('gateways')}>{gateways.join(', ') || t('none')}</Fact>
    </Facts>
  );
}
