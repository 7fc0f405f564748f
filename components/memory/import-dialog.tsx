import { skipToken, useQuery } from '@tanstack/react-query';
import { useTranslations } from 'next-intl';
import { useState } from 'react';
import { toast } from 'sonner';
import type { Inputs, Outputs } from '@/server/api/types';
import { formatBytes, MAX_MEMORY_FILE_BYTES, MAX_OPERATIONS } from '@/server/rules/limits';
import type { Operation } from '@/server/rules/memory/payload';
import { shortUsage } from '@/server/rules/memory/usage';
import { STORES, targetOfFile, type Target } from '@/server/rules/targets';
import { client, trpc, useAction } from '../lib/api';
import { useProfile } from '../lib/profile';
import { Confirm, Dialog } from '../ui/dialog';
import { Choices, FileInput } from '../ui/fields';
import { ErrorNotice, Loaded } from '../ui/notice';
import { useUndoToast } from './history/use-undo-toast';
import { EncodingField } from './repair';
import { RoomButton } from './room-button';
import { EntryChanges } from './text-diff';

type Source = Pick<Inputs['memory']['import'], 'content' | 'textTarget' | 'encoding'>;

const MODES = ['merge', 'replace'] as const;

export function ImportDialog({ target, onClose }: { target: Target; onClose: () => void }) {
  const t = useTranslations('memory.import');
  const profile = useProfile();
  const announce = useUndoToast();
  const [source, setSource] = useState<Source>();
  const [mode, setMode] = useState<(typeof MODES)[number]>('merge');
  const input = source && { ...source, base64: true, profile, mode };
  const preview = useQuery({
    queryKey: [['memory', 'previewImport'], input],
    queryFn: input ? () => client.memory.import.mutate({ ...input, dryRun: true }) : skipToken,
  });
  const importing = useAction(trpc.memory.import, {
    inlineError: true,
    onSuccess({ stores }) {
      announce(t('done'), profile, stores.find(({ revision }) => revision)?.revision);
      onClose();
    },
  });

  async function choose(file?: File) {
    setSource(undefined);
    importing.reset();
    if (!file) return;
    if (file.size > MAX_MEMORY_FILE_BYTES)
      return void toast.error(t('tooLarge', { limit: formatBytes(MAX_MEMORY_FILE_BYTES) }));
    const bytes = Array.from(new Uint8Array(await file.arrayBuffer()), (byte) => String.fromCharCode(byte));
    setSource({ content: btoa(bytes.join('')), textTarget: targetOfFile(file.name) ?? target });
  }

  const stores = preview.data?.stores ?? [];
  const changed = stores.filter(({ added, removed }) => added.length + removed.length > 0);
  const isReady = changed.length > 0 && !stores.some(({ problem }) => problem);
  return (
    <Dialog wide title={t('title')} description={t('about')} onClose={onClose}>
      <FileInput label={t('file')} onFile={(file) => void choose(file)} />
      <Choices
        label={t('mode')}
        value={mode}
        onValue={setMode}
        options={MODES.map((value) => ({ value, label: t(`modes.${value}`) }))}
      />
      {source && (
        <EncodingField
          value={source.encoding ?? preview.data?.encoding}
          onValue={(encoding) => setSource({ ...source, encoding })}
        />
      )}
      {input && (
        <Loaded query={preview}>
          {() =>
            stores.map((store) => (
              <StorePreview key={store.target} store={store} onSaved={changed.length === 1 ? onClose : undefined} />
            ))
          }
        </Loaded>
      )}
      <Confirm
        sticky
        action={importing}
        label={t('confirm')}
        disabled={!isReady}
        onConfirm={() => input && importing.mutate(input)}
      />
    </Dialog>
  );
}

interface StorePreviewProps {
  store: Outputs['memory']['import']['stores'][number];
  /** Called when Make room has saved this file's part of the import, in its own batch. */
  onSaved?: () => void;
}

function StorePreview({ store, onSaved }: StorePreviewProps) {
  const t = useTranslations('memory.import');
  const profile = useProfile();
  const { added, removed, alreadyPresent } = store;
  const operations: Operation[] = [
    ...removed.map((entry) => ({ action: 'remove' as const, old_text: entry, matched_entry: entry })),
    ...added.map((content) => ({ action: 'add' as const, content })),
  ];
  const waiting = operations.length <= MAX_OPERATIONS ? { operations, onDone: onSaved } : {};
  const makeRoom = <RoomButton profile={profile} target={store.target} {...waiting} />;
  return (
    <div className="flex flex-col gap-2">
      <p className="flex flex-wrap justify-between gap-x-3">
        <span>
          <strong className="font-medium">{STORES[store.target].fileName}</strong>{' '}
          <span className="text-muted">
            {t('summary', { added: added.length, removed: removed.length, present: alreadyPresent })}
          </span>
        </span>
        <span className="ml-auto tabular-nums">{shortUsage(store.usedAfter, store.limit)}</span>
      </p>
      <ErrorNotice error={store.problem} action={store.problem?.code === 'over_budget' && makeRoom} />
      <EntryChanges changes={[...removed.map((before) => ({ before })), ...added.map((after) => ({ after }))]} />
    </div>
  );
}
