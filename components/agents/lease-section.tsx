import { useQuery } from '@tanstack/react-query';
import { Bot } from 'lucide-react';
import { useFormatter, useTranslations } from 'next-intl';
import { toast } from 'sonner';
import type { Outputs } from '@/server/api/types';
import { LEASE_MINUTES } from '@/server/rules/sessions/agent-limits';
import { trpc, useAction } from '../lib/api';
import { useProfile } from '../lib/profile';
import { Button } from '../ui/button';
import { Loaded, Notice } from '../ui/notice';
import { CardList, Section } from '../ui/page';
import { Badge, RelativeTime } from '../ui/text';

type Holder = Outputs['agents']['lease']['holders'][number];

/** A lease lapses, and a gateway dies, with no file changing. */
const REFRESH_MS = 15_000;

export function LeaseSection() {
  const t = useTranslations('agents.lease');
  const profile = useProfile();
  const lease = useQuery(trpc.agents.lease.queryOptions({ profile }, { refetchInterval: REFRESH_MS }));
  const release = useAction(trpc.agents.releaseLease, { onSuccess: () => toast.success(t('released')) });
  const releaseButton = Boolean(lease.data?.holders.length) && (
    <Button busy={release.isPending} onClick={() => release.mutate({ profile })}>
      {t('release')}
    </Button>
  );
  return (
    <Section title={t('title')} description={t('about', { minutes: LEASE_MINUTES })} actions={releaseButton}>
      <Loaded query={lease}>
        {({ holders, shared, gateway }) => (
          <>
            {gateway && (
              <Notice tone={shared ? 'neutral' : 'warning'} title={t('gateway')}>
                {t(shared ? 'gatewayShares' : 'gatewayBlocks')}
              </Notice>
            )}
            <CardList aria-label={t('title')}>
              {holders.map((holder, index) => (
                <HolderRow
                  key={holder.since + holder.agent}
                  holder={holder}
                  mayWrite={shared || (index === 0 && !gateway)}
                />
              ))}
              {holders.length === 0 && <li className="px-3.5 py-2.5 text-muted">{t('free')}</li>}
            </CardList>
          </>
        )}
      </Loaded>
    </Section>
  );
}

function HolderRow({ holder, mayWrite }: { holder: Holder; mayWrite: boolean }) {
  const t = useTranslations('agents.lease');
  const until = useFormatter().dateTime(new Date(holder.expiresAt), { timeStyle: 'short' });
  return (
    <li className="flex flex-wrap items-center gap-x-2 gap-y-1 px-3.5 py-2.5">
      <span className="flex min-w-0 items-center gap-2 font-medium wrap-anywhere">
        <Bot className="text-muted" />
        {holder.agent}
      </span>
      <Badge tone={mayWrite ? 'success' : 'warning'}>{mayWrite ? t('holdsUntil', { until }) : t('refused')}</Badge>
      <span className="ml-auto text-xs text-muted">
        {t.rich('lastWrite', { time: () => <RelativeTime at={holder.lastWriteAt} /> })}
      </span>
    </li>
  );
}
