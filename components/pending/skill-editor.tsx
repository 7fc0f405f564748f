import { useQuery } from '@tanstack/react-query';
import { useTranslations } from 'next-intl';
import { trpc } from '../lib/api';
import { useProfile } from '../lib/profile';
import { FileEditor } from '../skills/file-editor';
import { Select } from '../ui/fields';
import { Loaded } from '../ui/notice';
import { EditorFooter, type EditorProps } from './item-editor';
import { editableSkillWrites } from './items';
import type { Edit } from './use-edits';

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
