import { useQuery } from '@tanstack/react-query';
import { ChevronLeft, ChevronRight } from 'lucide-react';
import { useTranslations } from 'next-intl';
import { STORES } from '@/server/rules/targets';
import { trpc } from '../lib/api';
import { useProfile } from '../lib/profile';
import { RevisionRow } from '../memory/history/history-list';
import { Button } from '../ui/button';
import { Dialog } from '../ui/dialog';
import { Loaded } from '../ui/notice';
import { CardList } from '../ui/page';
import type { StoreUse } from './store-chart';

interface ChangeDialogProps {
  id: number;
  stores: StoreUse[];
  onOpen: (revision: number) => void;
  onClose: () => void;
}

/** One change with its undo. Marks that lie on top of each other are reached by stepping. */
export function ChangeDialog({ id, stores, onOpen, onClose }: ChangeDialogProps) {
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
        <Button size="sm" disabled={!earlier} onClick={() => earlier && onOpen(earlier.id)}>
          <ChevronLeft />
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
