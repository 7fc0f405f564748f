import { useTranslations } from 'next-intl';
import { useMemo, useState, type ReactNode } from 'react';
import type { Outputs } from '@/server/api/types';
import { countUsed } from '@/server/rules/memory/entries';
import { renderBlock } from '@/server/rules/memory/prompt-block';
import { hasPaddedSeparator } from '@/server/rules/memory/split';
import { usageLevel } from '@/server/rules/memory/usage';
import { STORES, type Target } from '@/server/rules/targets';
import { useRelease } from '../lib/api';
import { useHref, useProfile } from '../lib/profile';
import type { EditorSlotProps } from '../shell/feature';
import { FEATURES } from '../shell/features';
import { ErrorNotice, Notice } from '../ui/notice';
import { CodeBlock } from '../ui/text';
import { EntryList } from './entry-list';
import { RepairNotice } from './repair';
import { RoomButton } from './room-button';
import { SaveBar } from './save-bar';
import { UsageMeter } from './usage-meter';
import { useDraft } from './use-draft';

interface EditorProps {
  target: Target;
  store: Outputs['memory']['read'];
  view: 'entries' | 'prompt';
}

export function Editor({ target, store, view }: EditorProps) {
  const t = useTranslations('memory');
  const profile = useProfile();
  const href = useHref();
  const release = useRelease();
  const entries = useMemo(() => store.entries.map(({ text }) => text), [store.entries]);
  const draft = useDraft(target, entries);
  const [pointedAt, setPointedAt] = useState<string>();
  const { used, limit, problem } = store;
  const usedAfter = countUsed(draft.entries);
  const isWritable = !problem || problem.code === 'drift';
  const hasChanges = draft.operations.length > 0;
  const over = usedAfter > used ? usedAfter - limit : 0;
  const room = {
    profile,
    target,
    used,
    limit,
    draft: { operations: draft.operations, usedAfter },
    clearDraft: draft.dropSaved,
  };
  const roomButton = isWritable && (
    <RoomButton profile={profile} target={target} operations={draft.operations} onDone={draft.dropSaved} />
  );

  return (
    <>
      <div className="sticky top-0 z-20 -mx-1 -my-3 bg-canvas px-1 py-3">
        <UsageMeter
          label={t('meter.label', { file: STORES[target].fileName })}
          heading={t('entryCount', { count: draft.entries.length })}
          entryChars={store.entries.map(({ chars }) => chars)}
          limit={limit}
          usedAfter={usedAfter}
          highlight={pointedAt === undefined ? undefined : entries.indexOf(pointedAt)}
        />
      </div>
      {problem?.code === 'drift' ? <RepairNotice target={target} kind="split" /> : <ErrorNotice error={problem} />}
      {!problem && entries.some(hasPaddedSeparator) && <RepairNotice target={target} kind="padded" />}
      {!store.enabled && (
        <Notice button={{ label: t('openSettings'), href: href('/settings') }}>{t('disabled')}</Notice>
      )}
      {FEATURES.map(({ EditorNotice }, index) => EditorNotice && <EditorNotice key={index} {...room} />)}
      {/* The button sits beside a Save that is refused, as the notice is usually scrolled out of sight by then. */}
      {isWritable && <RoomNotice {...room} action={over <= 0 && roomButton} />}
      {view === 'entries' ? (
        <EntryList target={target} draft={draft} onPointAt={setPointedAt} />
      ) : (
        <PromptView
          block={hasChanges ? renderBlock(target, draft.entries, limit, release) : store.block}
          isDraft={hasChanges}
        />
      )}
      <SaveBar target={target} draft={draft} over={over} roomButton={roomButton} />
    </>
  );
}

function RoomNotice({ used, limit, draft, action }: EditorSlotProps & { action: ReactNode }) {
  const t = useTranslations('memory.room');
  const isOver = draft.usedAfter > limit;
  // While the file itself is past 80% the notice stays, so that the cards do not jump as the user types.
  if (!isOver && usageLevel(Math.max(used, draft.usedAfter), limit) === 'ok') return null;
  return (
    <Notice tone={isOver ? 'danger' : 'warning'} action={action}>
      {isOver ? t('over', { count: draft.usedAfter - limit }) : t('high', { count: limit - draft.usedAfter })}
    </Notice>
  );
}

function PromptView({ block, isDraft }: { block: string; isDraft: boolean }) {
  const t = useTranslations('memory.prompt');
  if (block === '') return <Notice>{t('empty')}</Notice>;
  return (
    <div className="flex flex-col gap-2.5">
      <p className="text-muted">{isDraft ? t('withDraft') : t('about')}</p>
      <CodeBlock text={block} />
    </div>
  );
}
