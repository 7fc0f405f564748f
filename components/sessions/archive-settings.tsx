import { useQuery } from '@tanstack/react-query';
import { useTranslations } from 'next-intl';
import { useState } from 'react';
import { toast } from 'sonner';
import { formatBytes } from '@/server/rules/limits';
import { trpc, useAction } from '../lib/api';
import { useProfile } from '../lib/profile';
import { Button } from '../ui/button';
import { Dialog, DialogActions } from '../ui/dialog';
import { Switch } from '../ui/fields';
import { ErrorNotice, Loaded } from '../ui/notice';
import { CardList, Section } from '../ui/page';
import { ROW } from './index-settings';
import { ImportSummary } from './recorded/import-sessions-button';

export function useSetArchive() {
  const t = useTranslations('sessions.archive');
  return useAction(trpc.sessions.setArchive, {
    onSuccess({ enabled, imports: [older] }) {
      const description = older && t('olderImported', { added: older.added, failed: older.failed });
      if (enabled) toast.success(t('turnedOn'), { description });
    },
  });
}

export function ArchiveSettings() {
  const t = useTranslations('sessions.archive');
  const profile = useProfile();
  const status = useQuery(trpc.sessions.archive.queryOptions({ profile }));
  const change = useSetArchive();
  const importing = useAction(trpc.agents.sessions.importOlder);
  const [isClearing, setClearing] = useState(false);
  return (
    <Section title={t('title')} description={t('about', { profile })}>
      <Loaded query={status}>
        {({ enabled, sessions, pruned, due, bytes, olderFiles }) => (
          <CardList>
            <li>
              <label className={ROW}>
                <span>
                  <span className="block font-medium">{t('keep')}</span>
                  <span className="text-[13px] text-muted">{t('keepAbout')}</span>
                </span>
                <Switch checked={enabled} onCheckedChange={(checked) => change.mutate({ profile, enabled: checked })} />
              </label>
            </li>
            {sessions + due > 0 && (
              <li className={ROW}>
                <span role="status">
                  {t('size', { sessions, pruned, size: formatBytes(bytes) })} {due > 0 && t('due', { due })}
                </span>
                <Button size="sm" onClick={() => setClearing(true)}>
                  {t('clear')}
                </Button>
                {isClearing && <ClearDialog profile={profile} pruned={pruned} onClose={() => setClearing(false)} />}
              </li>
            )}
            {olderFiles > 0 && (
              <li className={ROW}>
                <span>{t('olderFiles', { count: olderFiles })}</span>
                <Button size="sm" busy={importing.isPending} onClick={() => importing.mutate({ profile })}>
                  {t('import')}
                </Button>
              </li>
            )}
          </CardList>
        )}
      </Loaded>
      {importing.data && <ImportSummary report={importing.data} />}
    </Section>
  );
}

function ClearDialog({ profile, pruned, onClose }: { profile: string; pruned: number; onClose: () => void }) {
  const t = useTranslations('sessions.archive');
  const clearing = useAction(trpc.sessions.clearArchive, { inlineError: true, onSuccess: onClose });
  return (
    <Dialog title={t('clearTitle')} description={t('clearAbout', { pruned })} onClose={onClose}>
      <ErrorNotice error={clearing.error} />
      <DialogActions>
        <Button variant="danger" busy={clearing.isPending} onClick={() => clearing.mutate({ profile })}>
          {t('clearConfirm')}
        </Button>
      </DialogActions>
    </Dialog>
  );
}
