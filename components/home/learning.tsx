import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { useTranslations } from 'next-intl';
import { trpc } from '../lib/api';
import { useProfile } from '../lib/profile';
import { useUrlChoice, useUrlParam } from '../lib/url-state';
import { Choices } from '../ui/fields';
import { Loaded } from '../ui/notice';
import { Card, Section } from '../ui/page';
import { ChangeDialog } from './change-dialog';
import { News } from './news';
import { StoreChart, WriterLegend } from './store-chart';
import { useLastLook, useNoteLook } from './use-last-look';

const DAYS = { day: 1, week: 7, month: 30, year: 365 };
const SPANS = Object.keys(DAYS) as (keyof typeof DAYS)[];

/** The current profile's stores over time, beside what is new in them. */
export function Learning() {
  const t = useTranslations('overview.learning');
  const profile = useProfile();
  const [span, setSpan] = useUrlChoice('span', ['month', ...SPANS]);
  const [change, openChange] = useUrlParam('change');
  const [since, setSince] = useLastLook();
  const query = useQuery(
    trpc.learning.read.queryOptions({ profile, days: DAYS[span], since }, { placeholderData: keepPreviousData }),
  );
  useNoteLook(since, query.data?.to);
  const spans = SPANS.map((value) => ({ value, label: t(`spans.${value}`) }));
  const open = (id: number) => openChange(String(id));
  return (
    <Section
      title={t('title', { profile })}
      actions={<Choices label={t('span')} value={span} onValue={setSpan} options={spans} />}
    >
      <Loaded query={query}>
        {(data) => (
          <div className="grid gap-2.5 sm:grid-cols-[1fr_15rem]">
            <Card className="flex flex-col gap-3 p-3.5">
              {data.stores.map((store) => (
                <StoreChart key={store.target} store={store} from={data.from} to={data.to} onOpen={open} />
              ))}
              <WriterLegend stores={data.stores} />
            </Card>
            <News news={data} isFirstLook={!since} onSeen={() => setSince(data.to)} onOpen={open} />
            {/^[1-9]\d*$/.test(change) && (
              <ChangeDialog id={Number(change)} stores={data.stores} onOpen={open} onClose={() => openChange('')} />
            )}
          </div>
        )}
      </Loaded>
    </Section>
  );
}
