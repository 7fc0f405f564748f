import { useQuery } from '@tanstack/react-query';
import { useTranslations } from 'next-intl';
import { useState } from 'react';
import type { Encoding } from '@/server/rules/encoding-names';
import { STORES, type Target } from '@/server/rules/targets';
import { countChars } from '@/server/rules/text';
import { trpc, useAction } from '../lib/api';
import { useProfile } from '../lib/profile';
import { Button } from '../ui/button';
import { Dialog, DialogActions, DialogFooter } from '../ui/dialog';
import { ErrorNotice, Loaded, Notice } from '../ui/notice';
import { EncodingField } from './encoding-field';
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
  const [open, setOpen] = useState(false);
  const file = STORES[target].fileName;
  const action = (
    <Button size="sm" onClick={() => setOpen(true)}>
      {t(`${kind}.preview`)}
    </Button>
  );
  return (
    <>
      <Notice tone="warning" title={t(`${kind}.title`, { file, encoding })} action={action}>
        {t(`${kind}.about`)}
      </Notice>
      {open && <RepairDialog target={target} kind={kind} onClose={() => setOpen(false)} />}
    </>
  );
}

function RepairDialog({ target, kind, onClose }: RepairProps & { onClose: () => void }) {
  const t = useTranslations('memory.repair');
  const profile = useProfile();
  const announce = useUndoToast();
  const [encoding, setEncoding] = useState<Encoding>();
  const input = { profile, target, encoding };
  const preview = useQuery(trpc.memory.previewRepair.queryOptions(input, { placeholderData: (previous) => previous }));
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
            <DialogFooter>
              <ErrorNotice error={repair.error} />
              <DialogActions>
                <Button
                  variant="primary"
                  busy={repair.isPending || preview.isPlaceholderData}
                  onClick={() => repair.mutate({ ...input, hash: plan.hash })}
                >
                  {t(`${kind}.confirm`)}
                </Button>
              </DialogActions>
            </DialogFooter>
          </>
        )}
      </Loaded>
    </Dialog>
  );
}
