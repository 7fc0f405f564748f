import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { ChevronLeft, ChevronRight } from 'lucide-react';
import { useTranslations } from 'next-intl';
import { STORES } from '@/server/rules/targets';
import { trpc } from '../lib/api';
import { useProfile } from '../lib/profile';
import { useUrlChoice, useUrlParam } from '../lib/url-state';
import { RevisionRow } from '../memory/history/history-list';
import { Button } from '../ui/button';
import { Dialog } from '../ui/dialog';
import { Choices } from '../ui/fields';
import { Loaded } from '../ui/notice';
import { Card, CardList, Section } from '../ui/page';
import { News } from './news';
import { StoreChart, WriterLegend, type StoreUse } from './store-chart';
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

interface ChangeDialogProps {
  id: number;
  stores: StoreUse[];
  onOpen: (revision: number) => void;
  onClose: () => void;
}

/** One change with its undo. Marks that lie on top of each other are reached by stepping. */
function ChangeDialog({ id, stores, onOpen, onClose }: ChangeDialogProps) {
  const t = useTranslations('overview.learning');
  const query = useQuery(trpc.history.show.queryOptions({ profile: useProfile(), id }));
  const store = stores.find(
    ({ target, points }) => target === query.data?.revision.target || points.some((point) => point.id === id),
  );
  const earlier = store?.points.findLast((point) => point.id < id);
  const later = store?.points.find((point) => point.id > id);
  return (
    <Dialog wide title={t('change')} description={store && STORES[store.target].fileName} onClose={onClose}>
      <div className="flex gap-2">
        <Button size="sm" icon={ChevronLeft} disabled={!earlier} onClick={() => earlier && onOpen(earlier.id)}>
          {t('earlier')}
        </Button>
        <Button size="sm" disabled={!later} onClick={() => later && onOpen(later.id)}>
          {t('later')}
          <ChevronRight />
        </Button>
      </div>
      <Loaded query={query}>
        {({ revision }) => (
          <CardList>
            <RevisionRow key={id} revision={revision} isLatest={!later} />
          </CardList>
        )}
      </Loaded>
    </Dialog>
  );
}
