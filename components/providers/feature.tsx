import { Boxes, PlugZap } from 'lucide-react';
import { useTranslations } from 'next-intl';
import { useHref } from '../lib/profile';
import { AttentionRow } from '../shell/attention-row';
import type { PageFeature } from '../shell/feature';
import { MoveToProviderItem } from './move-to-provider';
import { useStatus } from './provider-queries';

export const providersFeature: PageFeature = {
  nav: { href: '/providers', icon: Boxes, label: 'providers' },
  Attention: ProviderAttention,
  EntryMenuItems: MoveToProviderItem,
};

/** Only what the files show: the Overview contacts no provider. */
function ProviderAttention() {
  const t = useTranslations('providers.attention');
  const href = useHref();
  const active = useStatus().data?.providers.find((provider) => provider.active);
  if (!active || (active.configured && !active.disabled)) return null;
  return (
    <AttentionRow
      icon={PlugZap}
      href={href('/providers', { provider: active.name, view: 'settings' })}
      title={t(active.disabled ? 'disabled' : 'notConfigured', { provider: active.title })}
      detail={t('detail')}
    />
  );
}
