import { useTranslations } from 'next-intl';
import { useState } from 'react';
import { correctEntry } from '@/server/rules/meaning/amend';
import { trpc, useAction } from '../lib/api';
import { useHref } from '../lib/profile';
import { useUndoToast } from '../memory/history/use-undo-toast';
import { Button, ButtonLink } from '../ui/button';
import { Dialog, DialogActions } from '../ui/dialog';
import { Checkbox } from '../ui/fields';
import { ErrorNotice } from '../ui/notice';
import { CodeBlock } from '../ui/text';
import { EntryForm } from './entry-form';
import type { Diagnosis, Fix } from './types';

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
      return (
        <ButtonLink variant="primary" href={href('/pending', { id: fix.id })}>
          {t('review')}
        </ButtonLink>
      );
    case 'repair':
      return (
        <ButtonLink variant="primary" href={href('/memory', { target: fix.target })}>
          {t('repair')}
        </ButtonLink>
      );
    case 'open_provider':
      return (
        <ButtonLink variant="primary" href={href('/providers')}>
          {t('open_provider')}
        </ButtonLink>
      );
    case 'open_skill':
      return <OpenSkill skill={fix} />;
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

function OpenSkill({ skill }: { skill: Extract<Fix, { action: 'open_skill' }> }) {
  const t = useTranslations('doctor.fix');
  const [isOpen, setOpen] = useState(false);
  return (
    <>
      <Button variant="primary" onClick={() => setOpen(true)}>
        {t('open_skill')}
      </Button>
      {isOpen && (
        <Dialog wide title={skill.name} description={skill.path} onClose={() => setOpen(false)}>
          <CodeBlock text={skill.content} />
          <DialogActions />
        </Dialog>
      )}
    </>
  );
}
