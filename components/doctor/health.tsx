import { useQuery } from '@tanstack/react-query';
import { useTranslations } from 'next-intl';
import { useState } from 'react';
import { toast } from 'sonner';
import { trpc, useAction } from '../lib/api';
import { useHref, useProfile } from '../lib/profile';
import { setUrlParams } from '../lib/url-state';
import { NewProfileDialog } from '../shell/profile-switcher';
import { Button, ButtonLink } from '../ui/button';
import { Loaded } from '../ui/notice';
import { CardList, Section } from '../ui/page';
import { CheckRow } from './check-row';
import type { Fix } from './types';

export function HealthSection() {
  const t = useTranslations('doctor');
  const health = useQuery(trpc.doctor.health.queryOptions({ profile: useProfile() }));
  return (
    <Section title={t('health')}>
      <Loaded query={health}>
        {({ checks }) => (
          <CardList>
            {checks.map((check, index) => (
              <CheckRow key={index} check={check} startsOpen action={check.fix && <HealthAction fix={check.fix} />}>
                {check.fix?.action === 'new_chat' && (
                  <p className="text-[13px] text-muted">
                    {t(check.fix.agentSession ? 'fix.newSession' : 'fix.new_chat')}
                  </p>
                )}
                {check.fix?.action === 'separate' && <Separate />}
              </CheckRow>
            ))}
          </CardList>
        )}
      </Loaded>
    </Section>
  );
}

function HealthAction({ fix }: { fix: Fix }) {
  const t = useTranslations('doctor.fix');
  const profile = useProfile();
  const href = useHref();
  const enabling = useAction(trpc.settings.update, { onSuccess: () => void toast.success(t('enabled')) });
  const repairing = useAction(trpc.settings.repair, { onSuccess: () => void toast.success(t('repaired')) });
  const link = (to: string, label: string) => (
    <ButtonLink size="sm" href={to}>
      {label}
    </ButtonLink>
  );
  switch (fix.action) {
    case 'make_room':
      return (
        <Button size="sm" onClick={() => setUrlParams({ room: fix.target })}>
          {t('make_room')}
        </Button>
      );
    case 'enable':
      return (
        <Button size="sm" busy={enabling.isPending} onClick={() => enabling.mutate({ profile, values: fix.values })}>
          {t('enable')}
        </Button>
      );
    case 'repair_config':
      return (
        <Button size="sm" busy={repairing.isPending} onClick={() => repairing.mutate({ profile, key: fix.key })}>
          {t('repair_config')}
        </Button>
      );
    case 'reword':
    case 'repair':
      return link(href('/memory', { target: fix.target }), t('openEditor'));
    case 'review':
      return link(href('/pending'), t('review'));
    case 'edit_config':
      return link(href('/settings'), t('edit_config'));
    default:
      return null;
  }
}

function Separate() {
  const t = useTranslations('doctor.fix');
  const href = useHref();
  const [isCreating, setCreating] = useState(false);
  return (
    <div className="flex flex-wrap gap-2">
      <Button size="sm" onClick={() => setCreating(true)}>
        {t('separateProfile')}
      </Button>
      {isCreating && <NewProfileDialog onClose={() => setCreating(false)} />}
      <ButtonLink size="sm" href={href('/providers')}>
        {t('sharedProvider')}
      </ButtonLink>
    </div>
  );
}
