import { useMessages, useTranslations } from 'next-intl';
import { useState } from 'react';
import type { Outputs } from '@/server/api/types';
import { cleanEntry } from '@/server/rules/memory/entries';
import { MIN_ERASE_CHARS } from '@/server/rules/limits';
import { countChars } from '@/server/rules/text';
import { onSingleClick } from '../lib/single-click';
import { useTRPC } from '../lib/trpc';
import { useAction } from '../lib/use-action';
import { Badge } from '../ui/badge';
import { Button } from '../ui/button';
import { Dialog, DialogActions } from '../ui/dialog';
import { DialogFooter } from '../ui/dialog-footer';
import { Field, Textarea } from '../ui/fields';
import { ErrorNotice, Notice } from '../ui/notice';
import { CardList } from '../ui/page';

/** Finds first, and erases only on a second click, since nothing brings an erased text back. */
export function EraseDialog({ initialText = '', onClose }: { initialText?: string; onClose: () => void }) {
  const t = useTranslations('history.erase');
  const [text, setText] = useState(initialText);
  const erase = useAction(useTRPC().history.erase.mutationOptions(), { inlineError: true });
  const report = erase.variables?.text === text ? erase.data : undefined;
  const confirmed = erase.variables?.text === text && !erase.variables.dryRun;
  const done = report !== undefined && confirmed;
  return (
    <Dialog title={t('title')} description={t('about')} onClose={onClose}>
      {!done && (
        <Field label={t('text')} hint={t('hint', { count: MIN_ERASE_CHARS })}>
          <Textarea spellCheck={false} value={text} onChange={(event) => setText(event.target.value)} />
        </Field>
      )}
      {report && (
        <Notice tone={done ? 'success' : 'neutral'}>{t(done ? 'erased' : 'found', { count: report.erased })}</Notice>
      )}
      {report && <Holders holders={report.holders} />}
      <DialogFooter>
        <ErrorNotice error={erase.error} />
        <DialogActions>
          {!done && (
            <Button
              variant={report || confirmed ? 'danger' : 'primary'}
              disabled={countChars(cleanEntry(text)) < MIN_ERASE_CHARS}
              busy={erase.isPending}
              onClick={onSingleClick(() => erase.mutate({ text, dryRun: !report && !confirmed }))}
            >
              {report || confirmed ? t('confirm') : t('find')}
            </Button>
          )}
        </DialogActions>
      </DialogFooter>
    </Dialog>
  );
}

function Holders({ holders }: Pick<Outputs['history']['erase'], 'holders'>) {
  const t = useTranslations('history.erase');
  const kinds: Record<string, string | undefined> = useMessages().history.erase.kinds;
  if (holders.length === 0) return <p className="text-muted">{t('noHolders')}</p>;
  return (
    <div className="flex flex-col gap-2">
      <p>{t('holders')}</p>
      <CardList>
        {holders.map(({ kind, profile, location }, index) => (
          <li key={index} className="flex flex-wrap items-center gap-x-2 gap-y-1 px-3 py-2">
            <Badge tone="warning">{kinds[kind] ?? kind}</Badge>
            {profile}
            <code className="w-full font-mono text-xs wrap-anywhere text-muted">{location}</code>
          </li>
        ))}
      </CardList>
    </div>
  );
}
