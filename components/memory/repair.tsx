import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { useTranslations } from 'next-intl';
import { useState } from 'react';
import { encodingName, ENCODINGS, type Encoding } from '@/server/rules/encoding-names';
import { STORES, type Target } from '@/server/rules/targets';
import { countChars } from '@/server/rules/text';
import { trpc, useAction } from '../lib/api';
import { useProfile } from '../lib/profile';
import { Confirm, Dialog, useDialog } from '../ui/dialog';
import { Select } from '../ui/fields';
import { Loaded, Notice } from '../ui/notice';
import { useUndoToast } from './history/use-undo-toast';
import { EntryChanges } from './text-diff';
import { UsageMeter } from './usage-meter';

interface RepairProps {
  target: Target;
  /** Not UTF-8, free text past the limit, or § lines with spaces in them. */
  kind: 'convert' | 'split' | 'padded';
}

/** Names what is wrong with a file, and offers the cure. */
export function RepairNotice({ target, kind, encoding = '' }: RepairProps & { encoding?: string }) {
  const t = useTranslations('memory.repair');
  const [dialog, open] = useDialog((close) => <RepairDialog target={target} kind={kind} onClose={close} />);
  const title = t(`${kind}.title`, { file: STORES[target].fileName, encoding });
  return (
    <Notice tone="warning" title={title} button={{ label: t(`${kind}.preview`), onClick: open }}>
      {t(`${kind}.about`)}
      {dialog}
    </Notice>
  );
}

function RepairDialog({ target, kind, onClose }: RepairProps & { onClose: () => void }) {
  const t = useTranslations('memory.repair');
  const profile = useProfile();
  const announce = useUndoToast();
  const [encoding, setEncoding] = useState<Encoding>();
  const input = { profile, target, encoding };
  const preview = useQuery(trpc.memory.previewRepair.queryOptions(input, { placeholderData: keepPreviousData }));
  const repair = useAction(trpc.memory.repair, {
    inlineError: true,
    onSuccess: ({ revision }) => announce(t('done'), profile, revision),
  });
  return (
    <Dialog wide title={t(`${kind}.preview`)} description={t('kept')} onClose={onClose}>
      <Loaded query={preview}>
        {(plan) => (
          <>
            {plan.encoding && <EncodingField value={encoding ?? plan.encoding} onValue={setEncoding} />}
            <UsageMeter label={STORES[target].fileName} entryChars={plan.entries.map(countChars)} limit={plan.limit} />
            <EntryChanges changes={plan.entries.map((after) => ({ after }))} />
            <Confirm
              sticky
              action={{ ...repair, isPending: repair.isPending || preview.isPlaceholderData }}
              label={t(`${kind}.confirm`)}
              onConfirm={() => repair.mutate({ ...input, hash: plan.hash })}
            />
          </>
        )}
      </Loaded>
    </Dialog>
  );
}

/** Names the encoding that a preview was read in, and lets the user overrule it. */
export function EncodingField({ value, onValue }: { value?: Encoding; onValue: (encoding: Encoding) => void }) {
  const t = useTranslations('memory.repair');
  return (
    <Select
      label={t('encoding')}
      hint={t('encodingHint')}
      value={value ?? ''}
      onValue={onValue}
      options={ENCODINGS}
      labelOf={encodingName}
    >
      {!value && <option />}
    </Select>
  );
}
