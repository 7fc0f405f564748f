import { useTranslations } from 'next-intl';
import type { Problem } from '@/server/rules/errors';
import type { JudgeName } from '@/server/rules/meaning/judge';
import { useHref } from '../lib/profile';
import { Link } from '../ui/button';
import { ErrorNotice } from '../ui/notice';

/** Names who judged, and says why when that is not the judge that is turned on. */
export function JudgeNote({ judge, judgeProblem }: { judge: JudgeName; judgeProblem?: Problem }) {
  const t = useTranslations('meaning');
  const href = `${useHref()('/settings')}#judge`;
  return (
    <>
      <ErrorNotice tone="warning" title={t('fellBack')} error={judgeProblem} />
      <p className="text-[13px] text-muted">
        {t(`judgedBy.${judge}`)}{' '}
        <Link href={href} className="text-accent underline">
          {t(judge === 'words' && !judgeProblem ? 'turnOnModels' : 'change')}
        </Link>
      </p>
    </>
  );
}
