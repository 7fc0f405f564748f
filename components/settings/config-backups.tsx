import { useQuery } from '@tanstack/react-query';
import { RotateCcw } from 'lucide-react';
import { useTranslations } from 'next-intl';
import { useState } from 'react';
import { toast } from 'sonner';
import type { Outputs } from '@/server/api/types';
import { useProfile } from '../lib/profile';
import { useTRPC } from '../lib/trpc';
import { useAction } from '../lib/use-action';
import { Button } from '../ui/button';
import { Dialog, DialogActions } from '../ui/dialog';
import { Loaded } from '../ui/loaded';
import { ErrorNotice, Notice } from '../ui/notice';
import { CardList, Section } from '../ui/page';
import { RelativeTime } from '../ui/time';

type Backup = Outputs['settings']['backups']['backups'][number];

const SHOWN_AT_FIRST = 3;

export function ConfigBackups({ path }: { path: string }) {
  const t = useTranslations('settings.backups');
  const query = useQuery(useTRPC().settings.backups.queryOptions({ profile: useProfile() }));
  const [showsAll, setShowsAll] = useState(false);
  const [chosenId, setChosenId] = useState<number>();
  const backups = query.data?.backups ?? [];
  const chosen = backups.find(({ id }) => id === chosenId);
  const more = !showsAll && backups.length > SHOWN_AT_FIRST && (
    <Button size="sm" onClick={() => setShowsAll(true)}>
      {t('more')}
    </Button>
  );
  return (
    <Section title={t('title')} description={t('about', { path })} actions={more}>
      <Loaded query={query}>
        {() => (
          <CardList>
            {backups.length === 0 && <li className="px-4 py-3 text-muted">{t('none')}</li>}
            {backups.slice(0, showsAll ? undefined : SHOWN_AT_FIRST).map(({ id, at, cause, keys, restorable }) => (
              <li key={id} className="flex min-h-11 flex-wrap items-center gap-x-3 py-1.5 pr-2 pl-4">
                <span className="min-w-0 flex-1 basis-48 wrap-anywhere">
                  {cause === 'restore' ? t('beforeRestore') : t('beforeEdit', { keys: keys.join(', ') })}
                </span>
                <span className="text-xs text-muted">
                  <RelativeTime at={at} />
                </span>
                <Button variant="ghost" size="sm" disabled={!restorable} onClick={() => setChosenId(id)}>
                  <RotateCcw />
                  {t(restorable ? 'restore' : 'erased')}
                </Button>
              </li>
            ))}
          </CardList>
        )}
      </Loaded>
      {chosen && <RestoreDialog backup={chosen} onClose={() => setChosenId(undefined)} />}
    </Section>
  );
}

function RestoreDialog({ backup: { id, differs, changedSince }, onClose }: { backup: Backup; onClose: () => void }) {
  const t = useTranslations('settings');
  const profile = useProfile();
  function onSuccess() {
    toast.success(t('restored'));
    onClose();
  }
  const restoring = useAction(useTRPC().settings.restore.mutationOptions({ onSuccess }), { inlineError: true });
  return (
    <Dialog
      title={t('backups.confirm')}
      description={t(differs.length > 0 ? 'backups.differs' : 'backups.same')}
      onClose={onClose}
    >
      {differs.length > 0 && (
        <ul className="rounded-md bg-sunken p-3 font-mono text-xs leading-relaxed wrap-anywhere">
          {differs.map((key) => (
            <li key={key}>{key}</li>
          ))}
        </ul>
      )}
      {changedSince && <Notice tone="warning">{t('backups.changedSince')}</Notice>}
      <ErrorNotice error={restoring.error} />
      <DialogActions>
        <Button
          variant="primary"
          busy={restoring.isPending}
          onClick={() => restoring.mutate({ profile, id, force: changedSince })}
        >
          {t('backups.restore')}
        </Button>
      </DialogActions>
    </Dialog>
  );
}
