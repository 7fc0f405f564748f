import { useTranslations } from 'next-intl';
import { useState } from 'react';
import { correctEntry } from '@/server/rules/meaning/amend';
import { trpc, useAction } from '../lib/api';
import { useHref } from '../lib/profile';
import { useUndoToast } from '../memory/history/use-undo-toast';
import { Button, ButtonLink } from '../ui/button';
import { Dialog, DialogActions, DialogButton } from '../ui/dialog';
import { Checkbox } from '../ui/fields';
import { ErrorNotice } from '../ui/notice';
import { CodeBlock } from '../ui/text';
import { EntryForm } from './entry-form';
import type { Diagnosis, Fix } from './evidence';

/** What to do about a verdict: in one click where that is possible. */
export function FixPanel({ diagnosis, fix }: { diagnosis: Diagnosis; fix: Fix }) {
  const t = useTranslations('doctor.fix');
  const href = useHref();
  const announce = useUndoToast();
  const { profile, fact, verdict, nearMisses } = diagnosis;
  // A model may see a clash between two unrelated things, so its word alone does not aim the fix at an entry.
  const [isReplacing, setReplacing] = useState(verdict === 'contradicted' && diagnosis.judge === 'words');
  const fixing = useAction(trpc.doctor.fix, {
    inlineError: true,
    onSuccess({ action, revision }) {
      announce(t(action === 'enable' ? 'enabled' : action === 'put_back' ? 'queued' : 'saved'), profile, revision);
    },
  });

  const link = (label: string, to: string) => (
    <ButtonLink variant="primary" href={to}>
      {label}
    </ButtonLink>
  );

  switch (fix.action) {
    case 'add':
    case 'copy':
    case 'restore':
    case 'reword': {
      const [near] = fix.action === 'reword' ? [] : nearMisses;
      const replaces = isReplacing && near ? { text: near.text, target: near.target ?? fix.target } : undefined;
      return (
        <EntryForm
          draft={replaces && near ? { ...fix, text: correctEntry(near.text, near.clause ?? near.text, fix.text) } : fix}
          replaces={fix.action === 'reword' ? fix : replaces}
          submitLabel={t(replaces ? 'replace' : fix.action)}
          saving={fixing}
          onSave={(entry) => fixing.mutateAsync({ profile, fact, verdict, ...entry, replaces: replaces?.text })}
        >
          {near && (
            <Checkbox
              label={t('replaceNear', { count: nearMisses.length })}
              checked={isReplacing}
              onValue={setReplacing}
            />
          )}
        </EntryForm>
      );
    }
    case 'enable':
    case 'put_back':
      return (
        <div className="flex flex-col items-start gap-2">
          <ErrorNotice error={fixing.error} />
          <Button variant="primary" busy={fixing.isPending} onClick={() => fixing.mutate({ profile, fact, verdict })}>
            {t(fix.action)}
          </Button>
        </div>
      );
    case 'review':
      return link(t('review'), href('/pending', { id: fix.id }));
    case 'repair':
      return link(t('repair'), href('/memory', { target: fix.target }));
    case 'open_provider':
      return link(t('open_provider'), href('/providers'));
    case 'open_skill': {
      const skill = (close: () => void) => (
        <Dialog wide title={fix.name} description={fix.path} onClose={close}>
          <CodeBlock text={fix.content} />
          <DialogActions />
        </Dialog>
      );
      return (
        <DialogButton variant="primary" dialog={skill}>
          {t('open_skill')}
        </DialogButton>
      );
    }
    case 'new_chat':
      return (
        <div className="flex flex-col gap-2">
          <p>{t(fix.agentSession ? 'newSession' : 'new_chat')}</p>
          <CodeBlock text={fix.agentSession ? `memdesk sessions new -p ${profile} ${fix.agentSession}` : '/new'} />
        </div>
      );
    default:
      return null;
  }
}
