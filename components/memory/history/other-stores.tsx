import { useTranslations } from 'next-intl';
import { STORES } from '@/server/rules/targets';
import { EntryChanges } from '../text-diff';
import type { Revision } from './revision-heading';

/** What the same action does to other files. */
export function OtherStores({ stores }: { stores: Revision['also'] }) {
  const t = useTranslations('history');
  return stores.map(({ profile, target, changes }) => (
    <div key={`${profile}/${target}`} className="flex flex-col gap-1.5">
      <p className="text-xs wrap-anywhere text-muted">
        {t(changes.length > 0 ? 'alsoIn' : 'sameIn', {
          place: `${profile || t('goneProfile')} · ${STORES[target].fileName}`,
        })}
      </p>
      <EntryChanges changes={changes} />
    </div>
  ));
}
