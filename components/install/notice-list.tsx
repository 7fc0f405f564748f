import { useTranslations } from 'next-intl';
import { toast } from 'sonner';
import { isWarning, warningsFirst, type Notice as UpdateNotice } from '@/server/rules/install/update-notices';
import { trpc, useAction } from '../lib/api';
import { useHref } from '../lib/profile';
import { Button, ButtonLink } from '../ui/button';
import { Notice } from '../ui/notice';
import { openRun } from './use-update';

export function useNoticeText(): (notice: UpdateNotice) => string {
  const t = useTranslations('update.notices');
  return ({ code, values }) => t(code, values);
}

export function NoticeList({ notices }: { notices: readonly UpdateNotice[] }) {
  const noticeText = useNoticeText();
  if (notices.length === 0) return null;
  return (
    <div className="flex flex-col gap-2">
      {warningsFirst(notices).map((notice) => (
        <Notice key={notice.message} tone={isWarning(notice) ? 'warning' : 'neutral'} action={fixFor(notice)}>
          {noticeText(notice)}
        </Notice>
      ))}
    </div>
  );
}

/** For a file that is put back from a restore point. */
export function useRestoreFile() {
  const t = useTranslations('update.points');
  const noticeText = useNoticeText();
  return useAction(trpc.update.points.restoreFile, {
    onSuccess: ({ changed, path, notices }) =>
      void toast.success(t(changed ? 'restored' : 'same', { file: path }), {
        description: notices.map(noticeText).join(' '),
      }),
  });
}

function fixFor({ code, values }: UpdateNotice) {
  const profile = String(values.profile);
  switch (code) {
    case 'gateway_stale':
    case 'gateway_down':
      return <RestartButton />;
    case 'file_missing':
    case 'records_lost':
    case 'database_damaged':
      return <RestoreButton id={String(values.point)} profile={profile} path={String(values.file)} />;
    case 'config_behind':
    case 'migration_failed':
      return <FixLink path="/update" params={{ profile, view: 'config' }} label="openConfig" />;
    case 'provider_changed':
      return <FixLink path="/providers" params={{ profile }} label="openProviders" />;
    case 'memory_changed': {
      const target = String(values.file).endsWith('USER.md') ? 'user' : undefined;
      return <FixLink path="/memory" params={{ profile, target, view: 'history' }} label="openHistory" />;
    }
    default:
      return undefined;
  }
}

function RestartButton() {
  const t = useTranslations('update.run');
  const restart = useAction(trpc.update.restart, { onSuccess: openRun });
  return (
    <Button size="sm" busy={restart.isPending} onClick={() => restart.mutate()}>
      {t('restartGateways')}
    </Button>
  );
}

function RestoreButton(file: { id: string; profile: string; path: string }) {
  const t = useTranslations('update.run');
  const restore = useRestoreFile();
  return (
    <Button size="sm" busy={restore.isPending} disabled={restore.isSuccess} onClick={() => restore.mutate(file)}>
      {t('restoreFile')}
    </Button>
  );
}

interface FixLinkProps {
  path: string;
  params: Record<string, string | undefined>;
  label: 'openConfig' | 'openProviders' | 'openHistory';
}

function FixLink({ path, params, label }: FixLinkProps) {
  const t = useTranslations('update.run');
  return (
    <ButtonLink size="sm" href={useHref()(path, params)}>
      {t(label)}
    </ButtonLink>
  );
}
