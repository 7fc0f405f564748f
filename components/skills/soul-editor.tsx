import { useQuery } from '@tanstack/react-query';
import { useTranslations } from 'next-intl';
import { toast } from 'sonner';
import type { Outputs } from '@/server/api/types';
import { SOUL_FILE } from '@/server/rules/skills/names';
import { soulBlockedBy } from '@/server/rules/skills/prompt';
import { countChars, isRecord, parseJson } from '@/server/rules/text';
import { trpc, useAction, useRelease } from '../lib/api';
import { readStored, useStored, writeStored } from '../lib/browser-store';
import { useHotkeys } from '../lib/keyboard';
import { useProfiles } from '../lib/profile';
import { Button } from '../ui/button';
import { Loaded, Notice } from '../ui/notice';
import { FileEditor, type FileDraft } from './file-editor';
import { useSkillUndoToast } from './skill-history';

export function SoulEditor() {
  const { name, path } = useProfiles().current;
  const query = useQuery(trpc.skills.soul.queryOptions({ profile: name }));
  return (
    <Loaded query={query}>{(soul) => <Editor profile={name} draftKey={`memdesk.soul:${path}`} soul={soul} />}</Loaded>
  );
}

function Editor({ profile, draftKey, soul }: { profile: string; draftKey: string; soul: Outputs['skills']['soul'] }) {
  const t = useTranslations('skills.soul');
  const announce = useSkillUndoToast();
  const stored = useStored(draftKey);
  const draft = parseDraft(stored) ?? { text: soul.text, base: soul.base };
  const keep = (next: FileDraft) => writeStored(draftKey, next.text === soul.text ? '' : JSON.stringify(next));
  const saving = useAction(trpc.skills.saveSoul, {
    onSuccess({ change }, { text }) {
      // Whatever was typed while it was being saved stays.
      if (parseDraft(readStored(draftKey))?.text === text) writeStored(draftKey, '');
      announce(t('saved'), change);
    },
  });
  const isChanged = draft.text !== soul.text;
  const canSave = (isChanged || !soul.isUtf8) && draft.base === soul.base;
  const save = () => canSave && !saving.isPending && saving.mutate({ profile, ...draft });
  useHotkeys({ 'mod+s': save });
  function discard() {
    writeStored(draftKey, '');
    toast(t('discarded'), {
      action: { label: t('undo'), onClick: () => writeStored(draftKey, stored) },
      duration: 10_000,
    });
  }
  const chars = countChars(draft.text);
  const rules = soulBlockedBy(draft.text, useRelease());

  return (
    <div className="flex flex-col gap-3">
      {!soul.isUtf8 && <Notice tone="warning">{t('notUtf8')}</Notice>}
      <FileEditor
        file={{ skill: SOUL_FILE, file: SOUL_FILE, current: soul.text, base: soul.base }}
        draft={draft}
        onChange={keep}
      />
      {rules.length > 0 && <Notice tone="warning">{t('blocked', { rules: rules.join(', ') })}</Notice>}
      {chars > soul.limit && <Notice tone="warning">{t('long', { limit: soul.limit })}</Notice>}
      <div className="sticky bottom-0 flex flex-wrap items-center gap-2 bg-canvas py-2">
        <Button variant="primary" disabled={!canSave} busy={saving.isPending} onClick={save}>
          {t('save')}
        </Button>
        {isChanged && (
          <Button variant="ghost" onClick={discard}>
            {t('discard')}
          </Button>
        )}
        <span className="ml-auto text-xs text-muted">{t('chars', { count: chars })}</span>
      </div>
    </div>
  );
}

function parseDraft(json: string): FileDraft | undefined {
  const draft = parseJson(json);
  return isRecord(draft) ? { text: String(draft.text), base: String(draft.base) } : undefined;
}
