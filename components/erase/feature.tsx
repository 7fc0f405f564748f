import { Eraser } from 'lucide-react';
import { useTranslations } from 'next-intl';
import { useState } from 'react';
import { MIN_ERASE_CHARS } from '@/server/rules/limits';
import { cleanEntry } from '@/server/rules/memory/entries';
import { countChars } from '@/server/rules/text';
import { trpc, useAction } from '../lib/api';
import { useJob } from '../lib/use-job';
import type { PageFeature, ShowDialog } from '../shell/feature';
import { Button } from '../ui/button';
import { Dialog, DialogActions, DialogFooter } from '../ui/dialog';
import { Checkbox, Textarea } from '../ui/fields';
import { MenuItem, MenuSeparator } from '../ui/menu';
import { ErrorNotice, Notice } from '../ui/notice';
import { Changes, Holders, LiveEntries } from './erase-report';

export const eraseFeature: PageFeature = { EntryMenuItems: EraseItem, StoreMenuItems: EraseItem };

function EraseItem({ entry, showDialog }: { entry?: string; showDialog: ShowDialog }) {
  const t = useTranslations('memory');
  return (
    <>
      <MenuSeparator />
      <MenuItem
        icon={Eraser}
        onSelect={() => showDialog((close) => <EraseDialog initialText={entry} onClose={close} />)}
      >
        {t(entry === undefined ? 'menu.erase' : 'card.erase')}
      </MenuItem>
    </>
  );
}

/** Shows what would change first, and erases only on a second click, since nothing brings an erased text back. */
function EraseDialog({ initialText = '', onClose }: { initialText?: string; onClose: () => void }) {
  const t = useTranslations('history.erase');
  const [text, setText] = useState(initialText);
  const [fromMemory, setFromMemory] = useState(true);
  const find = useAction(trpc.history.erase, { inlineError: true });
  const erase = useAction(trpc.history.erase, { inlineError: true });
  const running = find.isPending || erase.isPending;
  const job = useJob('erase', running, onClose);
  const preview = find.variables?.text === text ? find.data : undefined;
  const report = erase.data ?? preview;
  const done = erase.isSuccess;
  const takesOut = fromMemory && (preview?.entries.length ?? 0) > 0;
  function narrowTo(secret: string) {
    setText(secret);
    find.mutate({ text: secret, dryRun: true });
  }
  function goOn() {
    erase.reset();
    if (preview) erase.mutate({ text, fromMemory: takesOut });
    else find.mutate({ text, dryRun: true });
  }
  return (
    <Dialog title={t('title')} description={t('about')} onClose={job.close}>
      {!done && (
        <Textarea
          label={t('text')}
          hint={t('hint', { count: MIN_ERASE_CHARS })}
          spellCheck={false}
          readOnly={running}
          value={text}
          onValue={setText}
        />
      )}
      {preview && !done && !running && <Suggestions secrets={preview.suggestions} onChoose={narrowTo} />}
      {report && (
        <>
          <Notice tone={done ? 'success' : 'neutral'}>{t(done ? 'erased' : 'found', { count: report.erased })}</Notice>
          {takesOut && <LiveEntries entries={report.entries} />}
          <Changes report={report} />
          <Holders holders={report.holders.filter(({ kind }) => done || !takesOut || kind !== 'memory')} />
        </>
      )}
      <DialogFooter>
        {!done && preview && preview.entries.length > 0 && (
          <Checkbox label={t('fromMemory')} checked={fromMemory} disabled={running} onValue={setFromMemory} />
        )}
        {job.bar}
        <ErrorNotice error={erase.error ?? find.error} />
        <DialogActions>
          {!done && (
            <Button
              variant={preview ? 'danger' : 'primary'}
              disabled={countChars(cleanEntry(text)) < MIN_ERASE_CHARS}
              busy={running}
              once
              onClick={goOn}
            >
              {preview ? t('confirm') : t('find')}
            </Button>
          )}
        </DialogActions>
      </DialogFooter>
    </Dialog>
  );
}

function Suggestions({ secrets, onChoose }: { secrets: string[]; onChoose: (secret: string) => void }) {
  const t = useTranslations('history.erase');
  if (secrets.length === 0) return null;
  return (
    <Notice tone="accent">
      <p>{t('suggest')}</p>
      <div className="mt-1.5 flex flex-wrap gap-2">
        {secrets.map((secret) => (
          <Button key={secret} size="sm" className="max-w-full font-mono" onClick={() => onChoose(secret)}>
            <span className="truncate">{secret}</span>
          </Button>
        ))}
      </div>
    </Notice>
  );
}
