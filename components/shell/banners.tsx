import { useMutation, useQuery } from '@tanstack/react-query';
import { useTranslations } from 'next-intl';
import { useContext, useState, type ComponentProps } from 'react';
import { toast } from 'sonner';
import { trpc, useAction } from '../lib/api';
import { useStored, writeStored } from '../lib/browser-store';
import { cn } from '../lib/cn';
import { ConnectedContext } from '../lib/navigate';
import { problemOf } from '../lib/problems';
import { ConfirmDialog, useDialog } from '../ui/dialog';
import { Input } from '../ui/fields';
import { Notice } from '../ui/notice';

const SEEN_KEY = 'memdesk.database-replaced';

/** What holds on every page: the demo, a fault in our own database, a lost connection. */
export function Banners() {
  const t = useTranslations('shell');
  return (
    <>
      <DemoBanner />
      <DatabaseBanner />
      {!useContext(ConnectedContext) && <Banner tone="warning">{t('disconnected')}</Banner>}
    </>
  );
}

function Banner({ className, ...props }: ComponentProps<typeof Notice>) {
  return <Notice className={cn('rounded-none px-4 md:px-8', className)} {...props} />;
}

function DatabaseBanner() {
  const t = useTranslations('shell.database');
  const status = useQuery(trpc.settings.database.queryOptions()).data;
  const seen = useStored(SEEN_KEY);
  const settingAside = useAction(trpc.settings.setDatabaseAside, {
    onSuccess: ({ path }) => void toast.success(t('keptAs', { path }), { duration: 15_000 }),
  });
  if (!status) return null;
  const { path, damage, replacedAt } = status;
  if (damage) {
    const button = { label: t('setAside'), busy: settingAside.isPending, onClick: () => settingAside.mutate() };
    return (
      <Banner tone="danger" title={t('damaged')} button={button}>
        {t('damagedAbout', { path })}
      </Banner>
    );
  }
  if (!replacedAt || replacedAt === seen) return null;
  const button = { label: t('dismiss'), onClick: () => writeStored(SEEN_KEY, replacedAt) };
  return (
    <Banner tone="warning" title={t('replaced')} button={button}>
      {t('replacedAbout', { path })}
    </Banner>
  );
}

function DemoBanner() {
  const t = useTranslations('shell.demo');
  const home = useQuery(trpc.home.read.queryOptions()).data;
  const [dialog, open] = useDialog(
    (close) => home && <OpenHomeDialog defaultPath={home.defaultPath} onClose={close} />,
  );
  if (!home?.demo) return null;
  return (
    <Banner tone="accent" button={{ label: t('leave'), onClick: open }} className="border-b py-1.5">
      <strong className="font-semibold">{t('title')}</strong> {t('about')}
      {dialog}
    </Banner>
  );
}

/** A folder is created only by a second, explicit click, after it was found to be missing. */
function OpenHomeDialog({ defaultPath, onClose }: { defaultPath: string; onClose: () => void }) {
  const t = useTranslations('shell.demo');
  const [path, setPath] = useState(defaultPath);
  // A full load, so that nothing of the demo stays in the page's cache.
  const open = useMutation(trpc.home.open.mutationOptions({ onSuccess: () => location.replace(location.origin) }));
  const missing = problemOf(open.error)?.code === 'home_not_found' && open.variables?.path === path;
  const hint = t.rich('folderHint', { code: (flag) => <code className="whitespace-nowrap">{flag}</code> });
  return (
    <ConfirmDialog
      title={t('leave')}
      description={t('leaveAbout')}
      label={t('open')}
      action={{ isPending: open.isPending || open.isSuccess, error: !missing && open.error }}
      onSubmit={() => open.mutate({ path })}
      onClose={onClose}
    >
      <Input label={t('folder')} hint={hint} required className="font-mono" value={path} onValue={setPath} />
      {missing && (
        <Notice tone="warning" button={{ label: t('create'), onClick: () => open.mutate({ path, create: true }) }}>
          {t('missing')}
        </Notice>
      )}
    </ConfirmDialog>
  );
}
