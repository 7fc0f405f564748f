import { Cloud, HardDrive, LoaderCircle } from 'lucide-react';
import { useTranslations } from 'next-intl';
import type { Messages } from '../messages';
import { Badge, type Tone } from '../ui/text';
import { useHealth, type Status } from './provider-queries';

/** The plugin, the set-up, the health and where the data goes. With `contact` the health is checked. */
export function Badges({ provider, contact }: { provider: Status; contact: boolean }) {
  const t = useTranslations('providers');
  const { bundled, installed, disabled, configured, problem, leavesMachine } = provider;
  const { data, error, isFetching } = useHealth(provider, contact);
  const badge = (state: keyof Messages['providers']['state'], tone?: Tone) => (
    <Badge tone={tone}>
      {state === 'checking' && <LoaderCircle className="animate-spin" />}
      {t(`state.${state}`)}
    </Badge>
  );
  function plugin() {
    if (disabled) return badge('disabled', 'warning');
    return installed ? badge(bundled ? 'bundled' : 'installed', 'success') : badge('notInstalled');
  }
  function setup() {
    if (problem) return badge('broken', 'danger');
    return configured ? badge('configured', 'success') : badge('notConfigured');
  }
  function health() {
    if (isFetching) return badge('checking');
    if (!configured) return null;
    if (!data && !error) return badge('notChecked');
    return !error && data?.reachable ? badge('reachable', 'success') : badge('unreachable', 'danger');
  }
  return (
    <>
      {plugin()}
      {setup()}
      {health()}
      <Badge
        tone={leavesMachine === 'yes' ? 'warning' : 'neutral'}
        title={t(`leavesAbout.${leavesMachine}`)}
        className="col-start-4"
      >
        {leavesMachine === 'yes' ? <Cloud /> : <HardDrive />}
        {t(`leaves.${leavesMachine}`)}
      </Badge>
    </>
  );
}
