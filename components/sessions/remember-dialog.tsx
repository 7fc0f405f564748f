import { useQuery } from '@tanstack/react-query';
import { useTranslations } from 'next-intl';
import { useState } from 'react';
import { toast } from 'sonner';
import { countUsed } from '@/server/rules/memory/entries';
import { STORES, TARGETS } from '@/server/rules/targets';
import { trpc } from '../lib/api';
import { useNavigate } from '../lib/navigate';
import { useProfiles } from '../lib/profile';
import { withParams } from '../lib/url-state';
import { planDraft } from '../memory/draft';
import { addToDraft, useDraftEdits } from '../memory/draft-store';
import { UsageMeter } from '../memory/usage-meter';
import { Button } from '../ui/button';
import { Dialog, DialogActions } from '../ui/dialog';
import { Choices, Form, Textarea } from '../ui/fields';
import { ErrorNotice, Notice } from '../ui/notice';
import type { Excerpt } from './types';

interface RememberDialogProps {
  /** The conversation's profile, which need not be the current one. */
  profile: string;
  note: Excerpt;
  onClose: () => void;
}

/** Puts text from a transcript into the editor's draft. Nothing is saved until the user saves it there. */
export function RememberDialog({ profile, note, onClose }: RememberDialogProps) {
  const t = useTranslations('sessions.remember');
  const navigate = useNavigate();
  const { all, current } = useProfiles();
  const { path } = all.find(({ name }) => name === profile) ?? current;
  const [text, setText] = useState(note.text);
  const [target, setTarget] = useState(note.target ?? 'memory');
  const { data: store, error } = useQuery(trpc.memory.read.queryOptions({ profile, target }));
  const edits = useDraftEdits(path, target);
  const plan = planDraft(store?.entries.map((entry) => entry.text) ?? [], [...edits, { id: 'new', text }]);
  const isDuplicate = plan.rows.find((row) => row.key === 'new')?.fault === 'duplicate';
  const { fileName } = STORES[target];
  const editor = withParams('/memory', { profile, target });
  const isUsable = text.trim() !== '' && !isDuplicate;

  function add(): void {
    addToDraft(path, target, text.trim());
    onClose();
  }

  function addAndStay(): void {
    add();
    toast(t('added', { file: fileName }), { action: { label: t('review'), onClick: () => navigate(editor) } });
  }

  function addAndReview(): void {
    add();
    navigate(editor);
  }

  return (
    <Dialog title={t('title')} description={t('about', { profile })} onClose={onClose}>
      <Form onSubmit={addAndReview}>
        <Textarea label={t('entry')} hint={t('hint')} className="max-h-64" value={text} onValue={setText} />
        <Choices
          label={t('file')}
          value={target}
          onValue={setTarget}
          options={TARGETS.map((value) => ({ value, label: STORES[value].fileName }))}
        />
        <ErrorNotice error={error} />
        {store && (
          <UsageMeter
            label={fileName}
            entryChars={store.entries.map((entry) => entry.chars)}
            limit={store.limit}
            usedAfter={countUsed(plan.entries)}
          />
        )}
        {isDuplicate && <Notice>{t('duplicate', { file: fileName })}</Notice>}
        <DialogActions>
          <Button disabled={!isUsable} onClick={addAndStay}>
            {t('add')}
          </Button>
          <Button type="submit" variant="primary" disabled={!isUsable}>
            {t('addAndReview')}
          </Button>
        </DialogActions>
      </Form>
    </Dialog>
  );
}
