import { ChevronsUpDown, Plus, UserRound } from 'lucide-react';
import { useTranslations } from 'next-intl';
import { usePathname } from 'next/navigation';
import { useState } from 'react';
import { trpc, useAction } from '../lib/api';
import { useNavigate } from '../lib/navigate';
import { useProfiles } from '../lib/profile';
import { withParams } from '../lib/url-state';
import { Button } from '../ui/button';
import { ConfirmDialog, useDialog } from '../ui/dialog';
import { Input, Select } from '../ui/fields';
import { Menu, MenuChoices, MenuItem, MenuSeparator } from '../ui/menu';
import { Badge } from '../ui/text';
import { navEntryAt } from './features';

/** Stays on the same page, but leaves the old profile's query and selection behind. */
export function useSwitchProfile(): (profile: string) => void {
  const navigate = useNavigate();
  const page = navEntryAt(usePathname())?.href ?? '/';
  return (profile) => navigate(withParams(page, { profile }));
}

export function ProfileSwitcher() {
  const t = useTranslations('shell');
  const { current, all } = useProfiles();
  const switchProfile = useSwitchProfile();
  const [dialog, openDialog] = useDialog((close) => <NewProfileDialog onClose={close} />);
  const trigger = (
    <Button
      aria-label={t('switchProfile', { name: current.name })}
      className="min-w-0 justify-start gap-2.5 border-line px-2 max-md:flex-1"
    >
      <UserRound className="text-muted" />
      <span className="flex-1 truncate text-left">{current.name}</span>
      <ChevronsUpDown className="text-muted" />
    </Button>
  );
  const options = all.map(({ name, active }) => ({
    value: name,
    label: (
      <>
        {name} {active && <Badge>{t('active')}</Badge>}
      </>
    ),
  }));
  return (
    <>
      <Menu trigger={trigger} align="start">
        <MenuChoices label={t('profiles')} value={current.name} onValue={switchProfile} options={options} />
        <MenuSeparator />
        <MenuItem icon={Plus} onSelect={openDialog}>
          {t('newProfile')}
        </MenuItem>
      </Menu>
      {dialog}
    </>
  );
}

export function NewProfileDialog({ onClose }: { onClose: () => void }) {
  const t = useTranslations('shell');
  const switchProfile = useSwitchProfile();
  const { all } = useProfiles();
  const [name, setName] = useState('');
  const [clone, setClone] = useState('');
  const create = useAction(trpc.profiles.create, {
    inlineError: true,
    onSuccess(profile) {
      onClose();
      switchProfile(profile.name);
    },
  });
  return (
    <ConfirmDialog
      title={t('newProfile')}
      description={t('newProfileAbout')}
      label={t('createProfile')}
      action={create}
      onSubmit={() => create.mutate({ name, clone: clone || undefined })}
      onClose={onClose}
    >
      <Input label={t('profileName')} hint={t('profileNameHint')} required value={name} onValue={setName} />
      <Select
        label={t('startFrom')}
        hint={t(clone ? 'cloneHint' : 'emptyHint')}
        value={clone}
        onValue={setClone}
        options={['', ...all.map((other) => other.name)]}
        labelOf={(other) => (other ? t('copyOf', { name: other }) : t('startEmpty'))}
      />
    </ConfirmDialog>
  );
}
