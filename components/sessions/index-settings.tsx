import { useQuery } from '@tanstack/react-query';
import { useTranslations } from 'next-intl';
import { trpc, useAction } from '../lib/api';
import { Button } from '../ui/button';
import { Switch } from '../ui/fields';
import { Loaded } from '../ui/notice';
import { CardList, Section } from '../ui/page';

export const ROW = 'flex items-center justify-between gap-4 px-4 py-3';

export function IndexSettings() {
  const t = useTranslations('sessions.index');
  const status = useQuery(trpc.sessions.indexStatus.queryOptions({}));
  const change = useAction(trpc.sessions.index);
  return (
    <Section title={t('title')} description={t('about')}>
      <Loaded query={status}>
        {({ toolOutput, indexing, indexed, sessions, bytes }) => (
          <CardList>
            <li>
              <label className={ROW}>
                <span>
                  <span className="block font-medium">{t('toolOutput')}</span>
                  <span className="text-[13px] text-muted">{t('toolOutputAbout')}</span>
                </span>
                <Switch checked={toolOutput} onCheckedChange={(checked) => change.mutate({ toolOutput: checked })} />
              </label>
            </li>
            <li className={ROW}>
              <span role="status">
                {indexing
                  ? t(sessions === 0 ? 'starting' : 'progress', { indexed, sessions })
                  : t('size', { indexed, megabytes: (bytes / 1e6).toFixed(1) })}
              </span>
              <Button size="sm" busy={change.isPending} onClick={() => change.mutate({ rebuild: true })}>
                {t('rebuild')}
              </Button>
            </li>
          </CardList>
        )}
      </Loaded>
    </Section>
  );
}
