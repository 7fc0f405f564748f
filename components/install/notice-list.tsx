import { useTranslations } from 'next-intl';
import { toast } from 'sonner';
import { isWarning, warningsFirst, type Notice as UpdateNotice } from '@/server/rules/install/update-notices';
import { trpc, useAction } from '../lib/api';
import { useHref } from '../lib/profile';
import { Notice, type NoticeButton } from '../ui/notice';
import { openRun } from './use-update';

export function useNoticeText(): (notice: UpdateNotice) => string {
  const t = useTranslations('update.notices');
  return ({ code, values }) => t(code, values);
}

export function NoticeList({ notices = [] }: { notices?: readonly UpdateNotice[] }) {
  if (notices.length === 0) return null;
  return (
    <div className="flex flex-col gap-2">
      {warningsFirst(notices).map((notice) => (
        <FixableNotice key={notice.message} notice={notice} />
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
      toast.success(t(changed ? 'restored' : 'same', { file: path }), {
        description: notices.map(noticeText).join(' '),
      }),
  });
}

function FixableNotice({ notice }: { notice: UpdateNotice }) {
  const t = useTranslations('update.run');
  const noticeText = useNoticeText();
  const href = useHref();
  const restart = useAction(trpc.update.restart, { onSuccess: openRun });
  const restore = useRestoreFile();
  const profile = String(notice.values.profile);
  const path = String(notice.values.file);

  function fix(): NoticeButton | undefined {
    switch (notice.code) {
      case 'gateway_stale':
      case 'gateway_down':
        return { label: t('restartGateways'), busy: restart.isPending, onClick: () => restart.mutate() };
      case 'file_missing':
      case 'records_lost':
      case 'database_damaged': {
        const onClick = () => restore.mutate({ id: String(notice.values.point), profile, path });
        return { label: t('restoreFile'), busy: restore.isPending, disabled: restore.isSuccess, onClick };
      }
      case 'config_behind':
      case 'migration_failed':
        return { label: t('openConfig'), href: href('/update', { profile, view: 'config' }) };
      case 'provider_changed':
        return { label: t('openProviders'), href: href('/providers', { profile }) };
      case 'memory_changed': {
        const target = path.endsWith('USER.md') ? 'user' : undefined;
        return { label: t('openHistory'), href: href('/memory', { profile, target, view: 'history' }) };
      }
      default:
        return undefined;
    }
  }
  return (
    <Notice tone={isWarning(notice) ? 'warning' : 'neutral'} button={fix()}>
      {noticeText(notice)}
    </Notice>
  );
}
