import { useTranslations } from 'next-intl';
import { useDeferredValue, useMemo } from 'react';
import { diffLines } from '@/server/rules/skills/line-diff';
import { labelOf } from '@/server/rules/skills/names';
import { leaveFieldOnEscape } from '../lib/keyboard';
import { Textarea } from '../ui/fields';
import { Notice } from '../ui/notice';
import { FileDiffs } from './file-diffs';

/** What the owner has typed, and the state of the file that they began from. */
export interface FileDraft {
  text: string;
  base: string;
}

interface FileEditorProps {
  /** The file as it is now. */
  file: { skill: string; file: string; current: string; base: string };
  draft: FileDraft;
  onChange: (draft: FileDraft) => void;
}

/** A whole file's text, above what saving it would change. */
export function FileEditor({ file, draft, onChange }: FileEditorProps) {
  const t = useTranslations('skills.editor');
  const text = useDeferredValue(draft.text);
  const { current } = file;
  const hunks = useMemo(() => diffLines(current, text), [current, text]);
  const keepMine = { label: t('keepMine'), onClick: () => onChange({ ...draft, base: file.base }) };
  return (
    <>
      <Textarea
        label={labelOf(file)}
        spellCheck={false}
        className="max-h-[60dvh] min-h-40 font-mono text-[12.5px]"
        value={draft.text}
        onValue={(value) => onChange({ ...draft, text: value })}
        onKeyDown={leaveFieldOnEscape}
      />
      {draft.base !== file.base && (
        <Notice tone="warning" title={t('changed')} button={keepMine}>
          {t('changedAbout')}
        </Notice>
      )}
      {hunks.length > 0 && <FileDiffs files={[{ ...file, change: 'changed', isText: true, hunks }]} />}
    </>
  );
}
