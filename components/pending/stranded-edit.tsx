import { useTranslations } from 'next-intl';
import { Button } from '../ui/button';
import { Notice } from '../ui/notice';
import { Card } from '../ui/page';
import { CodeBlock } from '../ui/text';

/** What the owner typed for a write that was then decided some other way. */
export function StrandedEdit({ id, texts, onDiscard }: { id: string; texts: string[]; onDiscard: () => void }) {
  const t = useTranslations('pending');
  const discard = (
    <Button size="sm" onClick={onDiscard}>
      {t('editor.cancel')}
    </Button>
  );
  return (
    <Card className="flex flex-col gap-2 p-3">
      <Notice tone="warning" title={t('stranded.title', { id })} action={discard}>
        {t('stranded.about')}
      </Notice>
      {texts.map((text, index) => (
        <CodeBlock key={index} text={text} />
      ))}
    </Card>
  );
}
