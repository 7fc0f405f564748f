import { useQuery } from '@tanstack/react-query';
import { RotateCcw } from 'lucide-react';
import { useTranslations } from 'next-intl';
import { useState } from 'react';
import type { Outputs } from '@/server/api/types';
import { SETTING_NAMES, SETTINGS } from '@/server/rules/settings/keys';
import { trpc, useAction } from '../lib/api';
import { useProfile } from '../lib/profile';
import { Button } from '../ui/button';
import { ConfirmDialog } from '../ui/dialog';
import { Loaded, Notice } from '../ui/notice';
import { CardList, Section } from '../ui/page';
import { RelativeTime } from '../ui/text';

type Backup = Outputs['settings']['backups']['backups'][number];

const SHOWN_AT_FIRST = 3;

/** What this page calls a config key, if it is one of its settings. */
function useKeyLabel(): (key: string) => string | undefined {
  const t = useTranslations('settings.rows');
  return (key) => {
    const name = SETTING_NAMES.find((each) => SETTINGS[each].key === key);
    return name && t(`${name}.label`);
  };
}

export function ConfigBackups({ path }: { path: string }) {
  const t = useTranslations('settings.backups');
  const labelOf = useKeyLabel();
  const query = useQuery(trpc.settings.backups.queryOptions({ profile: useProfile() }));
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
              <li key={id} className="flex min-h-11 items-center gap-x-3 py-1.5 pr-2 pl-4">
                <div className="flex min-w-0 flex-1 flex-wrap items-baseline justify-between gap-x-3">
                  <span className="min-w-0 wrap-anywhere">
                    {cause === 'restore'
                      ? t('beforeRestore')
                      : t('beforeEdit', { keys: keys.map((key) => labelOf(key) ?? key).join(t('betweenKeys')) })}
                  </span>
                  <span className="text-xs text-muted">
                    <RelativeTime at={at} />
                  </span>
                </div>
                <Button
                  icon={RotateCcw}
                  variant="ghost"
                  size="sm"
                  disabled={!restorable}
                  onClick={() => setChosenId(id)}
                >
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
  const labelOf = useKeyLabel();
  const restoring = useAction(trpc.settings.restore, { inlineError: true, done: t('restored'), onSuccess: onClose });
  return (
    <ConfirmDialog
      title={t('backups.confirm')}
      description={t(differs.length > 0 ? 'backups.differs' : 'backups.same')}
      label={t('backups.restore')}
      action={restoring}
      onConfirm={() => restoring.mutate({ profile, id, force: changedSince })}
      onClose={onClose}
    >
      {differs.length > 0 && (
        <ul className="flex flex-col gap-1.5 rounded-md bg-sunken p-3 wrap-anywhere">
          {differs.map((key) => (
            <li key={key} className="flex flex-wrap items-baseline justify-between gap-x-3">
              {labelOf(key)}
              <code className="font-mono text-xs text-muted">{key}</code>
            </li>
          ))}
        </ul>
      )}
      {changedSince && <Notice tone="warning">{t('backups.changedSince')}</Notice>}
    </ConfirmDialog>
  );
}
