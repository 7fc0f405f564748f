import { useQuery } from '@tanstack/react-query';
import { useTranslations } from 'next-intl';
import { toast } from 'sonner';
import { formatBytes } from '@/server/rules/limits';
import { trpc, useAction } from '../lib/api';
import { useProfile } from '../lib/profile';
import { Button } from '../ui/button';
import { ConfirmDialog, DialogButton } from '../ui/dialog';
import { Loaded } from '../ui/notice';
import { CardList, Section } from '../ui/page';
import { LoadedSection, SwitchRow } from '../ui/rows';
import { ImportSummary } from './recorded/import-sessions-button';

const ROW = 'flex items-center justify-between gap-4 px-4 py-3';

export function useSetArchive() {
  const t = useTranslations('sessions.archive');
  return useAction(trpc.sessions.setArchive, {
    onSuccess({ enabled, imports: [older] }) {
      const description = older && t('olderImported', { added: older.added, failed: older.failed });
      if (enabled) toast.success(t('turnedOn'), { description });
    },
  });
}

export function SessionSettings() {
  return (
    <>
      <ArchiveSettings />
      <IndexSettings />
    </>
  );
}

function ArchiveSettings() {
  const t = useTranslations('sessions.archive');
  const profile = useProfile();
  const status = useQuery(trpc.sessions.archive.queryOptions({ profile }));
  const change = useSetArchive();
  const importing = useAction(trpc.agents.sessions.importOlder);
  return (
    <Section title={t('title')} description={t('about', { profile })}>
      <Loaded query={status}>
        {({ enabled, sessions, pruned, due, bytes, olderFiles }) => (
          <CardList>
            <li className="px-4 py-3">
              <SwitchRow
                label={t('keep')}
                about={t('keepAbout')}
                checked={enabled}
                onCheckedChange={(isOn) => change.mutate({ profile, enabled: isOn })}
              />
            </li>
            {sessions + due > 0 && (
              <li className={ROW}>
                <span role="status">
                  {t('size', { sessions, pruned, size: formatBytes(bytes) })} {due > 0 && t('due', { due })}
                </span>
                <DialogButton size="sm" dialog={(close) => <ClearDialog pruned={pruned} onClose={close} />}>
                  {t('clear')}
                </DialogButton>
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

function ClearDialog({ pruned, onClose }: { pruned: number; onClose: () => void }) {
  const t = useTranslations('sessions.archive');
  const profile = useProfile();
  const clearing = useAction(trpc.sessions.clearArchive, { inlineError: true, onSuccess: onClose });
  return (
    <ConfirmDialog
      danger
      title={t('clearTitle')}
      description={t('clearAbout', { pruned })}
      label={t('clearConfirm')}
      action={clearing}
      onConfirm={() => clearing.mutate({ profile })}
      onClose={onClose}
    />
  );
}

function IndexSettings() {
  const t = useTranslations('sessions.index');
  const status = useQuery(trpc.sessions.indexStatus.queryOptions({}));
  const change = useAction(trpc.sessions.index);
  return (
    <LoadedSection title={t('title')} description={t('about')} query={status}>
      {({ toolOutput, indexing, indexed, sessions, bytes }) => (
        <CardList>
          <li className="px-4 py-3">
            <SwitchRow
              label={t('toolOutput')}
              about={t('toolOutputAbout')}
              checked={toolOutput}
              onCheckedChange={(isOn) => change.mutate({ toolOutput: isOn })}
            />
          </li>
          <li className={ROW}>
            <span role="status">
              {indexing
                ? t(sessions === 0 ? 'starting' : 'progress', { indexed, sessions })
                : t('size', { indexed, megabytes: (bytes / 1e6).toFixed(1) })}
            </span>
            <Button size="sm" busy={change.isPending} onClick={() => change.mutate({ rebuild: true })}>
              {t('rebuild')}
            </Button>
          </li>
        </CardList>
      )}
    </LoadedSection>
  );
}
