import { useTranslations } from 'next-intl';
import { trpc, useAction } from '../lib/api';
import { useProfile } from '../lib/profile';
import { Button } from '../ui/button';
import { Notice } from '../ui/notice';
import { Card } from '../ui/page';
import { CodeBlock } from '../ui/text';
import { QUEUE_ONLY, type Queue } from './items';
import { RecordBody, RecordMeta } from './record-parts';

/** A record whose approval was begun and never finished. Only the owner can say whether it was applied. */
export function ClaimCard({ claim }: { claim: Queue['claims'][number] }) {
  const t = useTranslations('pending.claim');
  const profile = useProfile();
  const resolving = useAction(trpc.pending.resolve, QUEUE_ONLY);
  const { id, subsystem, looksApplied } = claim;
  const buttons = (['requeue', 'discard'] as const).map((resolution) => (
    <Button
      key={resolution}
      size="sm"
      variant={looksApplied === (resolution === 'discard') ? 'primary' : 'secondary'}
      busy={resolving.isPending && resolving.variables.resolution === resolution}
      onClick={() => resolving.mutate({ profile, id, subsystem, resolution })}
    >
      {t(resolution)}
    </Button>
  ));
  return (
    <Card className="flex flex-col gap-2 p-3">
      <Notice tone="warning" title={t('title', { id })} action={buttons}>
        {t(looksApplied ? 'looksApplied' : 'looksUnapplied')}
      </Notice>
      <RecordMeta withTarget record={claim} at={claim.claimedAt} />
      <RecordBody record={claim} />
    </Card>
  );
}

/** What the owner typed for a write that was then decided some other way. */
export function StrandedEdit({ id, texts, onDiscard }: { id: string; texts: string[]; onDiscard: () => void }) {
  const t = useTranslations('pending');

  return (
    <Card className="flex flex-col gap-2 p-3">
      <Notice
        tone="warning"
        title={t('stranded.title', { id })}
        button={{ label: t('editor.cancel'), onClick: onDiscard }}
      >
        {t('stranded.about')}
      </Notice>
      {texts.map((text, index) => (
        <CodeBlock key={index} text={text} />
      ))}
    </Card>
  );
}
