import { useQuery } from '@tanstack/react-query';
import { useTranslations } from 'next-intl';
import { trpc, useAction } from '../lib/api';
import { useHref, useProfile } from '../lib/profile';
import { setUrlParams } from '../lib/url-state';
import { NewProfileDialog } from '../shell/profile-switcher';
import { Button, ButtonLink } from '../ui/button';
import { DialogButton } from '../ui/dialog';
import { CardList } from '../ui/page';
import { LoadedSection, Note } from '../ui/rows';
import { CheckRow } from './check-row';
import type { Fix } from './evidence';

export function HealthSection() {
  const t = useTranslations('doctor');
  const health = useQuery(trpc.doctor.health.queryOptions({ profile: useProfile() }));
  return (
    <LoadedSection title={t('health')} query={health}>
      {({ checks }) => (
        <CardList>
          {checks.map((check, index) => (
            <CheckRow key={index} check={check} startsOpen action={check.fix && <HealthAction fix={check.fix} />}>
              {check.fix?.action === 'new_chat' && (
                <Note>{t(check.fix.agentSession ? 'fix.newSession' : 'fix.new_chat')}</Note>
              )}
              {check.fix?.action === 'separate' && <Separate />}
            </CheckRow>
          ))}
        </CardList>
      )}
    </LoadedSection>
  );
}

function HealthAction({ fix }: { fix: Fix }) {
  const t = useTranslations('doctor.fix');
  const profile = useProfile();
  const href = useHref();
  const enabling = useAction(trpc.settings.update, { done: t('enabled') });
  const repairing = useAction(trpc.settings.repair, { done: t('repaired') });
  const button = (label: string, onClick: () => void) => (
    <Button size="sm" busy={enabling.isPending || repairing.isPending} onClick={onClick}>
      {label}
    </Button>
  );
  const link = (label: string, to: string) => (
    <ButtonLink size="sm" href={to}>
      {label}
    </ButtonLink>
  );
  switch (fix.action) {
    case 'make_room':
      return button(t('make_room'), () => setUrlParams({ room: fix.target }));
    case 'enable':
      return button(t('enable'), () => enabling.mutate({ profile, values: fix.values }));
    case 'repair_config':
      return button(t('repair_config'), () => repairing.mutate({ profile, key: fix.key }));
    case 'reword':
    case 'repair':
      return link(t('openEditor'), href('/memory', { target: fix.target }));
    case 'review':
      return link(t('review'), href('/pending'));
    case 'edit_config':
      return link(t('edit_config'), href('/settings'));
    default:
      return null;
  }
}

function Separate() {
  const t = useTranslations('doctor.fix');
  const href = useHref();
  return (
    <div className="flex flex-wrap gap-2">
      <DialogButton size="sm" dialog={(close) => <NewProfileDialog onClose={close} />}>
        {t('separateProfile')}
      </DialogButton>
      <ButtonLink size="sm" href={href('/providers')}>
        {t('sharedProvider')}
      </ButtonLink>
    </div>
  );
}
