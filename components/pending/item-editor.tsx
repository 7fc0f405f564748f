import { useQuery } from '@tanstack/react-query';
import { Check } from 'lucide-react';
import { useTranslations } from 'next-intl';
import { useEffect, useRef, useState, type ReactNode } from 'react';
import { reviewProposal } from '@/server/rules/pending/review';
import type { Target } from '@/server/rules/targets';
import { trpc } from '../lib/api';
import { isApple, leaveFieldOnEscape, useHotkeys } from '../lib/keyboard';
import { useProfile } from '../lib/profile';
import { EntryChanges } from '../memory/text-diff';
import { FileEditor } from '../skills/file-editor';
import { Button } from '../ui/button';
import { Select } from '../ui/fields';
import { Loaded } from '../ui/notice';
import { Caption, Kbd } from '../ui/text';
import { keepTheRest, needsAim, toOperations, type Amendment } from './amendment';
import { ReviewFooter } from './item-review';
import { editableSkillWrites, type Item, type Store } from './items';
import { PartEditor } from './part-editor';
import { LossNotices, MeterAfter, ReasonNotice } from './review-notices';
import { RoomEditor } from './room-editor';
import type { Decisions } from './use-decisions';
import type { Edit } from './use-edits';

interface EditorProps {
  item: Item;
  decisions: Decisions;
  onChange: (change: Partial<Edit>) => void;
  onDiscard: () => void;
}

type ItemEditorProps = EditorProps & { target: Target; store: Store; amendment: Amendment };

/** Edits a proposal, and other entries with it, judged at each keystroke by the rules that the server will apply. */
export function ItemEditor({ item, target, store, amendment, decisions, onChange, onDiscard }: ItemEditorProps) {
  const t = useTranslations('pending');
  const { entries, limit, release } = store;
  const { parts, room } = amendment;
  const operations = toOperations(amendment, entries);
  const isAimed = operations.length > 0 && !parts.some((part) => needsAim(part, entries));
  const review = isAimed
    ? reviewProposal(entries, { target, operations, batch: operations.length > 1 }, { limit, release })
    : undefined;
  const canApprove = review?.status === 'ready' && !store.problem;

  // Once shown it stays, or it would vanish under the hand that has just made enough room.
  const [showsRoom, setShowsRoom] = useState(room.size > 0);
  if (!showsRoom && review?.status === 'over_budget') setShowsRoom(true);

  const root = useRef<HTMLDivElement>(null);
  useEffect(() => {
    const field = root.current?.querySelector<HTMLElement>('textarea, select');
    field?.focus();
    if (field instanceof HTMLTextAreaElement) field.setSelectionRange(field.value.length, field.value.length);
  }, []);
  const change = (fields: Partial<Amendment>) => onChange({ amendment: { ...amendment, ...fields } });
  const keepButton = (
    <Button size="sm" onClick={() => change(keepTheRest(amendment))}>
      {t('loss.keep')}
    </Button>
  );

  return (
    <>
      <div ref={root} className="flex flex-col gap-4 p-4 lg:**:scroll-mb-32" onKeyDown={leaveFieldOnEscape}>
        {parts.map((part, index) => (
          <PartEditor
            key={index}
            part={part}
            entries={entries}
            closest={item.closest}
            canSkip={parts.length > 1}
            onChange={(next) => change({ parts: parts.with(index, next) })}
          />
        ))}
        {/* The meter tells of an overflow. A notice that came and went would move the list under the pointer. */}
        <ReasonNotice
          tone="danger"
          reason={store.problem ?? (review?.status === 'over_budget' ? undefined : review?.reason)}
        />
        <LossNotices warnings={review?.warnings ?? []} action={keepButton} />
        {showsRoom && (
          <RoomEditor
            entries={entries.filter((entry) => !parts.some(({ aim }) => aim === entry))}
            room={room}
            onChange={(next) => change({ room: next })}
          />
        )}
        {review?.changes.some(({ before }) => before !== undefined) && (
          <div className="flex flex-col gap-1.5">
            <Caption>{t('editor.result')}</Caption>
            <EntryChanges changes={review.changes} />
          </div>
        )}
      </div>
      <EditorFooter
        meter={<MeterAfter target={target} store={store} usedAfter={review?.usedAfter ?? null} />}
        busy={decisions.approving}
        onApprove={canApprove ? () => decisions.approve(item, { operations }) : undefined}
        onDiscard={onDiscard}
        shortcut={isApple() ? '⌘ Enter' : 'Ctrl Enter'}
      />
    </>
  );
}

type SkillEditorProps = EditorProps & NonNullable<Edit['skill']>;

/** Edits the whole file as one of a record's writes would leave it. */
export function SkillEditor({ item, index, draft: typed, decisions, onChange, onDiscard }: SkillEditorProps) {
  const t = useTranslations('pending');
  const query = useQuery(trpc.pending.skillDraft.queryOptions({ profile: useProfile(), id: item.id, index }));
  const draft = typed ?? (query.data && { text: query.data.text, base: query.data.base });
  const approve =
    draft && draft.base === query.data?.base
      ? () => decisions.approve(item, { skillEdit: { index, ...draft } })
      : undefined;
  const choices = editableSkillWrites(item);

  return (
    <>
      <div className="flex flex-col gap-3 p-4">
        {choices.length > 1 && (
          <Select
            label={t('editor.write')}
            disabled={!!typed}
            value={index}
            onValue={(value) => onChange({ skill: { index: Number(value) } })}
          >
            {item.skillWrites.map(
              ({ action, name, filePath = 'SKILL.md' }, position) =>
                choices.includes(position) && (
                  <option key={position} value={position}>
                    {position + 1}. {t(`skillAction.${action}`, { name, file: filePath })}
                  </option>
                ),
            )}
          </Select>
        )}
        <Loaded query={query}>
          {(file) => (
            <FileEditor
              file={file}
              draft={draft ?? file}
              onChange={(next) => onChange({ skill: { index, draft: next } })}
            />
          )}
        </Loaded>
      </div>
      <EditorFooter busy={decisions.approving} onApprove={approve} onDiscard={onDiscard} />
    </>
  );
}

interface EditorFooterProps {
  meter?: ReactNode;
  busy: boolean;
  /** Absent while the edit cannot be approved. */
  onApprove?: () => void;
  onDiscard: () => void;
  /** The key that approves, where it is shown. */
  shortcut?: string;
}

function EditorFooter({ meter, busy, onApprove, onDiscard, shortcut }: EditorFooterProps) {
  const t = useTranslations('pending.editor');
  useHotkeys({ 'mod+enter': () => onApprove?.(), Escape: onDiscard });
  return (
    <ReviewFooter meter={meter}>
      <Button once variant="primary" icon={Check} disabled={!onApprove} busy={busy} onClick={onApprove}>
        {t('approve')}
        {shortcut && <Kbd aria-hidden>{shortcut}</Kbd>}
      </Button>
      <Button variant="ghost" onClick={onDiscard}>
        {t('cancel')}
      </Button>
    </ReviewFooter>
  );
}
