import { useTranslations } from 'next-intl';
import type { Problem } from '@/server/rules/errors';
import { useErrorText } from '../lib/problems';
import { Notice } from '../ui/notice';

/** `unparsed` is a file that cannot be read at all, as against one bad value in it. */
export function BrokenConfigNotice({ problem, unparsed }: { problem: Problem; unparsed: boolean }) {
  const t = useTranslations('settings');
  const errorText = useErrorText();
  return (
    <Notice tone="danger" title={unparsed && t('broken')}>
      {errorText(problem)}
    </Notice>
  );
}
