import { useTranslations } from 'next-intl';
import { hasChange } from '@/server/rules/release';
import { useRelease } from '../lib/api';

/** What the background review may do in the installed release, and on which model. */
export function ReviewAbout({ model, asksFirst }: { model?: string; asksFirst: boolean }) {
  const t = useTranslations('settings.review');
  const stagesEdits = hasChange(useRelease(), 'reviewStagesEdits');
  return (
    <div className="flex flex-col gap-1">
      <p>{t('about')}</p>
      <p>{t(asksFirst ? 'asks' : stagesEdits ? 'stagesEdits' : 'unasked')}</p>
      <p>{model ? t('ownModel', { model }) : t('sameModel')}</p>
    </div>
  );
}
