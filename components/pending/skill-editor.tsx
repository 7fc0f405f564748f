import { useQuery } from '@tanstack/react-query';
import { Check } from 'lucide-react';
import { useTranslations } from 'next-intl';
import { trpc } from '../lib/api';
import { useHotkeys } from '../lib/keyboard';
import { useProfile } from '../lib/profile';
import { FileEditor } from '../skills/file-editor';
import { Button } from '../ui/button';
import { Select } from '../ui/fields';
import { Loaded } from '../ui/notice';
import { ReviewFooter } from './item-review';
import { editableSkillWrites, type Item } from './items';
import type { Decisions } from './use-decisions';
import type { Edit } from './use-edits';

type SkillEdit = NonNullable<Edit['skill']>;

interface SkillEditorProps {
  item: Item;
  edit: SkillEdit;
  decisions: Decisions;
  onChange: (edit: SkillEdit) => void;
  onDiscard: () => void;
}

/** Edits the whole file as one of a record's writes would leave it. */
export function SkillEditor({ item, edit: { index, draft: typed }, decisions, onChange, onDiscard }: SkillEditorProps) {
  const t = useTranslations('pending');
  const query = useQuery(trpc.pending.skillDraft.queryOptions({ profile: useProfile(), id: item.id, index }));
  const draft = typed ?? (query.data && { text: query.data.text, base: query.data.base });
  const canApprove = draft !== undefined && draft.base === query.data?.base;
  const approve = () => canApprove && decisions.approve(item, { skillEdit: { index, ...draft } });
  useHotkeys({ 'mod+enter': approve, Escape: onDiscard });
  const choices = editableSkillWrites(item);

  return (
    <>
      <div className="flex flex-col gap-3 p-4">
        {choices.length > 1 && (
          <Select
            label={t('editor.write')}
            disabled={!!typed}
            value={index}
            onValue={(value) => onChange({ index: Number(value) })}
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
            <FileEditor file={file} draft={draft ?? file} onChange={(next) => onChange({ index, draft: next })} />
          )}
        </Loaded>
      </div>
      <ReviewFooter>
        <Button variant="primary" disabled={!canApprove} busy={decisions.approving} once onClick={approve}>
          <Check />
          {t('editor.approve')}
        </Button>
        <Button variant="ghost" onClick={onDiscard}>
          {t('editor.cancel')}
        </Button>
      </ReviewFooter>
    </>
  );
}
