import { useMutation, useMutationState, useQuery } from '@tanstack/react-query';
import { useTranslations } from 'next-intl';
import { useState, type ReactNode } from 'react';
import type { Outputs } from '@/server/api/types';
import { formatBytes } from '@/server/rules/limits';
import { trpc } from '../lib/api';
import { useJob } from '../lib/use-job';
import { ConfirmDialog, DialogButton } from '../ui/dialog';
import { Checkbox, Form, Input } from '../ui/fields';
import { Loaded, Notice } from '../ui/notice';
import { CardList, Section } from '../ui/page';
import { Mono } from '../ui/rows';
import { Badge } from '../ui/text';
import { NoticeList } from './notice-list';
import { lacksInstall, NoInstall } from './parts';
import { ON_REQUEST } from './use-update';

type UninstallPlan = Outputs['update']['uninstallPlan'];

const TONES = { write: 'accent', remove: 'danger', keep: 'success' } as const;

interface Choices {
  full: boolean;
  conversations: boolean;
  exportTo?: string;
}

/**
 * The uninstall that this tab has run, or else `children`. It is read from the cache of mutations, because the
 * page that started it gives way when the home is deleted.
 */
export function UninstallResult({ children }: { children: ReactNode }) {
  const t = useTranslations('update.uninstall');
  const filters = { mutationKey: trpc.update.uninstall.mutationKey() };
  const report = useMutationState({ filters }).at(-1)?.data as Outputs['update']['uninstall'] | undefined;
  if (!report) return children;
  return (
    <div className="flex flex-col gap-2">
      <Notice tone="success" title={t('done')}>
        {t('exported', { path: report.exportedTo })}
      </Notice>
      <NoticeList notices={report.notices} />
    </div>
  );
}

export function UninstallForm() {
  const t = useTranslations('update.uninstall');
  const [choices, setChoices] = useState<Choices>({ full: false, conversations: true });
  const [folder, setFolder] = useState('');
  const preview = useQuery(trpc.update.uninstallPlan.queryOptions(choices, ON_REQUEST));
  const choose = (change: Partial<Choices>) => setChoices({ ...choices, ...change });
  const applyFolder = () => choose({ exportTo: folder.trim() || undefined });
  const resolved = choices.exportTo && preview.data?.exportTo;
  if (lacksInstall(preview.error)) return <NoInstall />;
  return (
    <Section title={t('title')} description={t('about')}>
      <div className="flex max-w-xl flex-col gap-3 py-1">
        <Checkbox label={t('full')} checked={choices.full} onValue={(isOn) => choose({ full: isOn })} />
        <Checkbox
          label={t('conversations')}
          checked={choices.conversations}
          onValue={(isOn) => choose({ conversations: isOn })}
        />
        <Form onSubmit={applyFolder}>
          <Input
            label={t('exportTo')}
            hint={resolved && resolved !== choices.exportTo ? t('exportResolved', { path: resolved }) : t('exportHint')}
            spellCheck={false}
            placeholder={preview.data?.exportTo}
            value={folder}
            onValue={setFolder}
            onBlur={applyFolder}
          />
        </Form>
      </div>
      <LossWarning choices={choices} />
      <Loaded query={preview}>
        {(plan) => (
          <>
            <PlanList plan={plan} />
            <div className="text-[13px] text-muted">
              {plan.gateways.length > 0 && <p>{t('stops', { profiles: plan.gateways.join(', ') })}</p>}
              <p>{t('untouched')}</p>
            </div>
            <DialogButton
              variant="danger"
              className="self-start"
              dialog={(close) => <LastQuestion plan={plan} choices={choices} onClose={close} />}
            >
              {t('open')}
            </DialogButton>
          </>
        )}
      </Loaded>
    </Section>
  );
}

function LossWarning({ choices: { full, conversations } }: { choices: Choices }) {
  const t = useTranslations('update.uninstall');
  return full && !conversations && <Notice tone="danger">{t('losesConversations')}</Notice>;
}

function PlanList({ plan }: { plan: UninstallPlan }) {
  const t = useTranslations('update.uninstall');
  const rows = [
    { action: 'write', kind: 'export', path: plan.exportTo, bytes: plan.exportBytes } as const,
    ...plan.items.map(({ remove, ...item }) => ({ ...item, action: remove ? ('remove' as const) : ('keep' as const) })),
  ];
  return (
    <CardList aria-label={t('plan')}>
      {rows.map(({ action, kind, path, bytes }) => (
        <li key={path} className="flex flex-wrap items-center gap-x-3 gap-y-1 px-3.5 py-2 sm:flex-nowrap">
          <Badge tone={TONES[action]} className="w-16 justify-center">
            {t(action)}
          </Badge>
          <span className="shrink-0 font-medium max-sm:flex-1 sm:w-18">{t(`kinds.${kind}`)}</span>
          <Mono className="text-muted max-sm:order-last max-sm:w-full sm:flex-1">{path}</Mono>
          <span className="text-[13px] whitespace-nowrap text-muted tabular-nums">{formatBytes(bytes)}</span>
        </li>
      ))}
    </CardList>
  );
}

interface ConfirmProps {
  plan: UninstallPlan;
  choices: Choices;
  onClose: () => void;
}

function LastQuestion({ plan: { phrase, exportTo }, choices, onClose }: ConfirmProps) {
  const t = useTranslations('update.uninstall');
  const [confirm, setConfirm] = useState('');
  // Not `useAction`: there may be no home left to reload.
  const uninstall = useMutation(trpc.update.uninstall.mutationOptions({ gcTime: Infinity }));
  const job = useJob('uninstall', uninstall.isPending, onClose);
  return (
    <ConfirmDialog
      danger
      title={t('title')}
      description={t(choices.full ? 'deletesData' : 'keepsData', { path: exportTo })}
      label={t('confirm')}
      action={uninstall}
      disabled={confirm.trim() !== phrase}
      onSubmit={() => uninstall.mutate({ ...choices, exportTo, confirm })}
      onClose={job.close}
    >
      <LossWarning choices={choices} />
      <Input
        label={t('type', { phrase })}
        value={confirm}
        spellCheck={false}
        autoCapitalize="none"
        onValue={setConfirm}
      />
      {job.bar}
    </ConfirmDialog>
  );
}
