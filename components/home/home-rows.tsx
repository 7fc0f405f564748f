import { EyeOff, FileWarning, Gauge, PencilLine, UserRoundX } from 'lucide-react';
import { useTranslations } from 'next-intl';
import type { Outputs } from '@/server/api/types';
import { percentUsed, usageLevel } from '@/server/rules/memory/usage';
import { STORES } from '@/server/rules/targets';
import { useHref } from '../lib/profile';
import { useHasDraft } from '../memory/draft-store';
import { AttentionRow } from '../shell/attention-row';

export type Overview = Outputs['profiles']['overview'];
export type ProfileSummary = Overview['profiles'][number];

interface StoreProps {
  profile: ProfileSummary;
  store: ProfileSummary['stores'][number];
}

/** What stops a whole profile, or Hermes itself. */
export function ConfigRows({ overview: { profiles, missingProfile } }: { overview: Overview }) {
  const t = useTranslations('overview');
  const href = useHref();
  return (
    <>
      {missingProfile !== undefined && (
        <AttentionRow
          icon={UserRoundX}
          tone="danger"
          title={t('missingProfile', { profile: missingProfile })}
          detail={t('missingProfileAdvice')}
        />
      )}
      {profiles.map(
        ({ name: profile, configProblem }) =>
          configProblem && (
            <AttentionRow
              key={profile}
              icon={FileWarning}
              tone="danger"
              href={href('/settings', { profile })}
              title={t(configProblem.details.kind === 'number' ? 'badLimit' : 'brokenConfig')}
              detail={t('inProfile', { profile })}
            />
          ),
      )}
    </>
  );
}

/** Files that cannot be read come first, and then the fullest. */
export function StoreRows({ profiles }: { profiles: ProfileSummary[] }) {
  const fullness = ({ store }: StoreProps) => (store.used ?? Number.MAX_VALUE) / Math.max(store.limit, 1);
  const stores = profiles
    .flatMap((profile) => profile.stores.map((store) => ({ profile, store })))
    .sort((a, b) => fullness(b) - fullness(a));
  return [FaultRows, UsageRow].map((Rows, index) =>
    stores.map((props) => <Rows key={`${index}/${props.profile.name}/${props.store.target}`} {...props} />),
  );
}

function useRow({ profile: { name: profile }, store: { target } }: StoreProps) {
  const t = useTranslations('overview');
  const row = { href: useHref()('/memory', { profile, target }), detail: t('inProfile', { profile }) };
  return { t, row, file: STORES[target].fileName };
}

function FaultRows({ profile, store }: StoreProps) {
  const { t, row, file } = useRow({ profile, store });
  const hasDraft = useHasDraft(profile.path, store.target);
  const code = store.problem?.code;
  let fault: string | undefined;
  if (store.used === undefined) fault = t(code === 'read_failed' ? 'notUtf8' : 'unreadable', { file });
  else if (code === 'drift') fault = t('freeText', { file });
  return (
    <>
      {fault && <AttentionRow {...row} icon={FileWarning} tone="danger" title={fault} />}
      {!fault && store.padded && <AttentionRow {...row} icon={FileWarning} title={t('padded', { file })} />}
      {hasDraft && <AttentionRow {...row} icon={PencilLine} tone="accent" title={t('draft', { file })} />}
      {store.enabled && store.blocked > 0 && (
        <AttentionRow {...row} icon={EyeOff} title={t('blocked', { file, count: store.blocked })} />
      )}
    </>
  );
}

function UsageRow(props: StoreProps) {
  const { t, row, file } = useRow(props);
  const { used = 0, limit, enabled, problem } = props.store;
  const level = usageLevel(used, limit);
  if (problem || !enabled || level === 'ok') return null;
  if (level === 'over') {
    return <AttentionRow {...row} icon={Gauge} tone="danger" title={t('over', { file, count: used - limit })} />;
  }
  return <AttentionRow {...row} icon={Gauge} title={t('high', { file, percent: percentUsed(used, limit) })} />;
}
