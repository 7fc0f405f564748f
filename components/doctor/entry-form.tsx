import { useQuery } from '@tanstack/react-query';
import { useTranslations } from 'next-intl';
import { useState, type ReactNode } from 'react';
import { cleanEntry, countUsed, dedupe } from '@/server/rules/memory/entries';
import type { Operation } from '@/server/rules/memory/payload';
import { STORES, TARGETS, type Target } from '@/server/rules/targets';
import { DroppedWords } from '../checkup/dropped-words';
import { MakeRoomDialog } from '../checkup/room/make-room';
import { trpc } from '../lib/api';
import { useStored, writeStored } from '../lib/browser-store';
import { isComposing } from '../lib/keyboard';
import { useProfile, useProfiles } from '../lib/profile';
import { ScanWarning } from '../memory/scan-marks';
import { UsageMeter } from '../memory/usage-meter';
import { Button } from '../ui/button';
import { useDialog } from '../ui/dialog';
import { Form, Select, Textarea } from '../ui/fields';
import { ErrorNotice } from '../ui/notice';

interface EntryFormProps {
  draft: { text: string; target: Target };
  /** The entry that the text takes the place of. It decides the store. */
  replaces?: { text: string; target: Target };
  submitLabel: string;
  saving: { isPending: boolean; error: unknown };
  onSave: (entry: { content: string; target: Target }) => Promise<unknown>;
  /** Make room saved the entry in its own batch. */
  onSavedWithRoom?: () => void;
  children?: ReactNode;
}

/** An editable entry with the meter. If it does not fit, its button leads to Make room. */
export function EntryForm({ draft, replaces, submitLabel, saving, onSave, onSavedWithRoom, children }: EntryFormProps) {
  const t = useTranslations('doctor.entry');
  const profile = useProfile();
  const { text, setText, forget } = useEditedDraft(draft.text);
  const [chosen, setChosen] = useState(draft.target);
  const target = replaces?.target ?? chosen;
  const { data: store, error } = useQuery(trpc.memory.read.queryOptions({ profile, target }));
  const content = cleanEntry(text);
  const kept = store?.entries.map((entry) => entry.text).filter((entry) => entry !== replaces?.text) ?? [];
  const usedAfter = countUsed(dedupe([...kept, content].filter(Boolean)));
  const overflows = store !== undefined && usedAfter > Math.max(store.limit, store.used);
  const operation: Operation = replaces
    ? { action: 'replace', matched_entry: replaces.text, content }
    : { action: 'add', content };
  const canSave = content !== '' && content !== replaces?.text;
  const [room, makeRoom] = useDialog((close) => (
    <MakeRoomDialog profile={profile} target={target} operations={[operation]} onDone={savedWithRoom} onClose={close} />
  ));

  function savedWithRoom() {
    forget();
    onSavedWithRoom?.();
  }

  function submit() {
    if (!canSave || saving.isPending) return;
    if (overflows) makeRoom();
    // A failure is shown through `saving`.
    else onSave({ content, target }).then(forget, () => undefined);
  }

  return (
    <>
      <Form className="gap-2" onSubmit={submit}>
        <Textarea
          aria-label={t('text')}
          rows={1}
          className="min-h-8"
          value={text}
          onValue={setText}
          onKeyDown={(event) =>
            event.key === 'Enter' && (event.ctrlKey || event.metaKey) && !isComposing(event) && submit()
          }
        />
        {replaces && <DroppedWords entries={[replaces.text]} text={content} />}
        <ScanWarning text={content} />
        <ErrorNotice error={saving.error ?? error} />
        <div className="flex flex-wrap items-center gap-2">
          <Button type="submit" variant="primary" disabled={!canSave} busy={saving.isPending}>
            {overflows ? t('makeRoom') : submitLabel}
          </Button>
          {!replaces && (
            <Select
              aria-label={t('target')}
              options={TARGETS}
              labelOf={(value) => STORES[value].fileName}
              value={target}
              onValue={setChosen}
            />
          )}
          {children}
          {store && (
            <div className="ml-auto w-64 max-sm:w-full">
              <UsageMeter
                compact
                label={STORES[target].fileName}
                entryChars={store.entries.map(({ chars }) => chars)}
                limit={store.limit}
                usedAfter={usedAfter}
              />
            </div>
          )}
        </div>
      </Form>
      {room}
    </>
  );
}

/** An edit stays in the browser until it is saved, since checking the evidence leads to another page. */
function useEditedDraft(drafted: string) {
  const key = `memdesk.doctor-draft:${useProfiles().current.path}:${drafted}`;
  // The mark in front tells an emptied field from one that was never edited.
  const stored = useStored(key);
  return {
    text: stored === '' ? drafted : stored.slice(1),
    setText: (text: string) => writeStored(key, text === drafted ? '' : `=${text}`),
    forget: () => writeStored(key, ''),
  };
}
