import { CircleCheck, EyeOff, FileWarning, Gauge } from 'lucide-react';
import { useTranslations } from 'next-intl';
import type { Outputs } from '@/server/api/types';
import { STORES } from '@/server/rules/targets';
import { percentUsed, usageLevel } from '@/server/rules/usage';
import { useHref } from '../lib/profile';
import { FEATURES } from '../shell/features';
import { CardList } from '../ui/page';
import { AttentionRow } from './attention-row';

type ProfileSummary = Outputs['profiles']['overview']['profiles'][number];

export function NeedsYou({ profiles }: { profiles: ProfileSummary[] }) {
  const t = useTranslations('overview');
  return (
    <CardList className="overflow-hidden">
      <li className="hidden items-center gap-2.5 px-3.5 py-3 text-muted only:flex">
        <CircleCheck className="text-success" />
        {t('allWell')}
      </li>
      {FEATURES.map(({ Attention }, index) => Attention && <Attention key={index} />)}
      {profiles.flatMap(({ name, stores }) =>
        stores.map((store) => <StoreRows key={`${name}/${store.target}`} profile={name} store={store} />),
      )}
    </CardList>
  );
}

function StoreRows({ profile, store }: { profile: string; store: ProfileSummary['stores'][number] }) {
  const t = useTranslations('overview');
  const { target, used = 0, limit, blocked, problem } = store;
  const file = STORES[target].fileName;
  const row = { href: useHref()('/memory', { profile, target }), detail: t('inProfile', { profile }) };
  const level = usageLevel(used, limit);
  if (problem?.code === 'config_invalid') {
    return target === 'memory' && <AttentionRow {...row} icon={FileWarning} tone="danger" title={t('brokenConfig')} />;
  }
  if (problem) return <AttentionRow {...row} icon={FileWarning} tone="danger" title={t('needsRepair', { file })} />;
  if (!store.enabled) return null;
  return (
    <>
      {level === 'over' && (
        <AttentionRow {...row} icon={Gauge} tone="danger" title={t('over', { file, count: used - limit })} />
      )}
      {level === 'high' && (
        <AttentionRow {...row} icon={Gauge} title={t('high', { file, percent: percentUsed(used, limit) })} />
      )}
      {blocked > 0 && <AttentionRow {...row} icon={EyeOff} title={t('blocked', { file, count: blocked })} />}
    </>
  );
}
