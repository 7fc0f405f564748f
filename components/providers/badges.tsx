import { Cloud, HardDrive, LoaderCircle } from 'lucide-react';
import { useTranslations } from 'next-intl';
import { Badge } from '../ui/text';
import { useHealth, type Status } from './provider-queries';

export function PluginBadge({ provider: { bundled, installed, disabled } }: { provider: Status }) {
  const t = useTranslations('providers.state');
  if (disabled) return <Badge tone="warning">{t('disabled')}</Badge>;
  if (!installed) return <Badge>{t('notInstalled')}</Badge>;
  return <Badge tone="success">{t(bundled ? 'bundled' : 'installed')}</Badge>;
}

export function SetupBadge({ provider: { configured, problem } }: { provider: Status }) {
  const t = useTranslations('providers.state');
  if (problem) return <Badge tone="danger">{t('broken')}</Badge>;
  return <Badge tone={configured ? 'success' : 'neutral'}>{t(configured ? 'configured' : 'notConfigured')}</Badge>;
}

export function HealthBadge({ provider, contact }: { provider: Status; contact: boolean }) {
  const t = useTranslations('providers.state');
  const { data, error, isFetching } = useHealth(provider, contact);
  if (isFetching) {
    return (
      <Badge>
        <LoaderCircle className="animate-spin" />
        {t('checking')}
      </Badge>
    );
  }
  if (!provider.configured) return null;
  if (!data && !error) return <Badge>{t('notChecked')}</Badge>;
  const isReachable = !error && data?.reachable;
  return <Badge tone={isReachable ? 'success' : 'danger'}>{t(isReachable ? 'reachable' : 'unreachable')}</Badge>;
}

export function DataBadge({ provider: { leavesMachine }, className }: { provider: Status; className?: string }) {
  const t = useTranslations('providers');
  return (
    <Badge
      tone={leavesMachine === 'yes' ? 'warning' : 'neutral'}
      title={t(`leavesAbout.${leavesMachine}`)}
      className={className}
    >
      {leavesMachine === 'yes' ? <Cloud /> : <HardDrive />}
      {t(`leaves.${leavesMachine}`)}
    </Badge>
  );
}
