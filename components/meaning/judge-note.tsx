import { useTranslations } from 'next-intl';
import type { Problem } from '@/server/rules/errors';
import type { JudgeName } from '@/server/rules/meaning/judge';
import { useHref } from '../lib/profile';
import { Link } from '../ui/button';
import { ErrorNotice } from '../ui/notice';
import { Note } from '../ui/rows';

/** Names who judged, and says why when that is not the judge that is turned on. */
export function JudgeNote({ judge, judgeProblem }: { judge: JudgeName; judgeProblem?: Problem }) {
  const t = useTranslations('meaning');
  const href = `${useHref()('/settings')}#judge`;
  return (
    <>
      <ErrorNotice tone="warning" title={t('fellBack')} error={judgeProblem} />
      <Note>
        {t(`judgedBy.${judge}`)}{' '}
        <Link href={href} className="text-accent underline">
          {t(judge === 'words' && !judgeProblem ? 'turnOnModels' : 'change')}
        </Link>
      </Note>
    </>
  );
}
