import { Trash2, Undo2 } from 'lucide-react';
import { useTranslations } from 'next-intl';
import { cleanEntry } from '@/server/rules/memory/entries';
import { countChars } from '@/server/rules/text';
import { cn } from '../lib/cn';
import { isComposing } from '../lib/keyboard';
import { Button, IconButton } from '../ui/button';
import { Textarea } from '../ui/fields';
import { Notice } from '../ui/notice';
import { Card } from '../ui/page';
import { Badge, UserText } from '../ui/text';
import type { Edit, Row } from './draft';
import { ScanWarning } from './scan-marks';
import { TextDiff } from './text-diff';
import type { Draft } from './use-draft';

interface DraftCardProps {
  row: Row;
  edit: Edit;
  draft: Draft;
}

const STATE_TONES = { edited: 'accent', added: 'success', deleted: 'danger', conflict: 'warning' } as const;

/** An entry with unsaved changes. The text box stays in place if the agent changes the entry meanwhile. */
export function DraftCard({ row, edit, draft }: DraftCardProps) {
  const t = useTranslations('memory.card');
  const { state, fault } = row;
  const text = cleanEntry(edit.text);
  const isNew = draft.focusedId === edit.id;
  const nothingToLose = state === 'unchanged' || (state === 'added' && text === '');
  return (
    <Card
      id={edit.id}
      className={cn(
        'flex flex-col gap-1.5 px-2 pt-2 pb-1.5',
        state === 'conflict' ? 'border-warning' : 'border-line-strong',
      )}
    >
      {state === 'conflict' && <Conflict row={row} edit={edit} draft={draft} />}
      {edit.deleted ? (
        <UserText className="px-1.5 pt-0.5 leading-relaxed text-muted line-through">{edit.original}</UserText>
      ) : (
        <Textarea
          aria-label={edit.original === undefined ? t('newText') : t('text')}
          aria-invalid={fault === 'separator' || fault === 'blank'}
          placeholder={t('placeholder')}
          autoFocus={isNew}
          value={edit.text}
          onValue={(value) => draft.change(edit.id, { text: value })}
          onFocus={({ target }) => nothingToLose && target.setSelectionRange(target.value.length, target.value.length)}
          onKeyDown={(event) => {
            if (event.key !== 'Escape' || isComposing(event)) return;
            if (nothingToLose) draft.drop([edit]);
            else event.currentTarget.blur();
          }}
        />
      )}
      {fault && <Notice tone={fault === 'duplicate' ? 'neutral' : 'danger'}>{t(`faults.${fault}`)}</Notice>}
      {!edit.deleted && <ScanWarning text={text} />}
      <div className="flex items-center gap-2 pl-1.5 text-xs text-muted">
        <span className="tabular-nums">{t('chars', { count: countChars(text) })}</span>
        {state !== 'saved' && state !== 'unchanged' && <Badge tone={STATE_TONES[state]}>{t(`states.${state}`)}</Badge>}
        <span className="flex-1" />
        {(state === 'edited' || state === 'unchanged') && (
          <IconButton icon={Trash2} label={t('delete')} onClick={() => draft.change(edit.id, { deleted: true })} />
        )}
        {state !== 'conflict' && (
          <Button
            variant="ghost"
            size="sm"
            icon={Undo2}
            autoFocus={isNew && edit.deleted}
            onClick={() => draft.discard([edit])}
          >
            {state === 'added' ? t('discard') : t('revert')}
          </Button>
        )}
      </div>
    </Card>
  );
}

function Conflict({ row: { entry: theirs }, edit, draft }: DraftCardProps) {
  const t = useTranslations('memory.conflict');
  return (
    <>
      <Notice tone="warning" title={theirs === undefined ? t('removed') : t('changed')}>
        <p className="mt-1.5 text-xs text-muted">{theirs === undefined ? t('was') : t('theirs')}</p>
        <UserText className="leading-relaxed">
          {theirs === undefined ? edit.original : <TextDiff before={edit.original ?? ''} after={theirs} side="after" />}
        </UserText>
        <div className="mt-2 mb-1 flex flex-wrap gap-2">
          <Button size="sm" onClick={() => draft.rebase(edit.id, theirs)}>
            {edit.deleted ? t('deleteAnyway') : t('useMine')}
          </Button>
          {theirs !== undefined && !edit.deleted && (
            <Button size="sm" onClick={() => draft.rebase(edit.id)}>
              {t('keepBoth')}
            </Button>
          )}
          <Button size="sm" onClick={() => draft.discard([edit])}>
            {theirs === undefined ? t('dropMine') : t('useTheirs')}
          </Button>
        </div>
      </Notice>
      <p className="px-1.5 text-xs text-muted">{t('mine')}</p>
    </>
  );
}
