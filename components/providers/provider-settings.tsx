import { Check, X } from 'lucide-react';
import { useTranslations } from 'next-intl';
import { useContext } from 'react';
import { toast } from 'sonner';
import { PROVIDER_OPERATIONS, type SettingName } from '@/server/rules/providers/names';
import { trpc, useAction } from '../lib/api';
import { useProfile } from '../lib/profile';
import { Button } from '../ui/button';
import { ConfirmDialog, useDialog } from '../ui/dialog';
import { Form, Input } from '../ui/fields';
import { ErrorNotice } from '../ui/notice';
import { Card, Section } from '../ui/page';
import { Badge } from '../ui/text';
import { askAgain, useHealth, type Status } from './provider-queries';
import { RestartContext, useSettingsForm } from './use-settings-form';

export function ProviderSettings({ provider }: { provider: Status }) {
  const t = useTranslations('providers');
  const health = useHealth(provider, false);
  const checkAgain = { label: t('settings.checkAgain'), busy: health.isFetching, onClick: askAgain };
  if (provider.problem) return null;
  return (
    <>
      {provider.configured && <ErrorNotice error={health.data?.problem} button={checkAgain} />}
      <Section title={t('views.settings')} description={t('settings.about')}>
        <SettingsForm provider={provider} />
      </Section>
      <Section title={t('settings.abilities')}>
        <ul className="flex flex-wrap gap-1.5">
          {PROVIDER_OPERATIONS.map((name) => {
            const can = provider.capabilities[name];
            return (
              <li key={name}>
                <Badge tone={can ? 'success' : 'neutral'}>
                  {can ? <Check /> : <X />}
                  {can ? t(`operations.${name}`) : t('settings.cannot', { operation: t(`operations.${name}`) })}
                </Badge>
              </li>
            );
          })}
        </ul>
        <ul className="list-disc space-y-1 pl-5 text-muted">
          <li>{t(`leavesAbout.${provider.leavesMachine}`)}</li>
          {provider.notes.map((note) => (
            <li key={note}>{t(`notes.${note}`)}</li>
          ))}
          {!provider.testedLive && <li>{t('standIn')}</li>}
        </ul>
      </Section>
    </>
  );
}

function SettingsForm({ provider }: { provider: Status }) {
  const t = useTranslations('providers.settings');
  const profile = useProfile();
  const { edits, edit, options } = useSettingsForm<Record<SettingName, string>>(t('saved'));
  // The mutation's variables hold the key.
  const configure = useAction(trpc.providers.configure, { ...options, gcTime: 0 });
  const keyPlace = provider.settings.find(({ name }) => name === 'key')?.removesFrom;
  const [removing, askToRemove] = useDialog((close) => (
    <RemoveKeyDialog provider={provider} place={keyPlace ?? ''} onClose={close} />
  ));
  // A setting that must be given is shown empty, with its usual value as the placeholder.
  const settings = provider.settings.map((setting) =>
    provider.missing.includes(setting.name)
      ? { ...setting, value: undefined, usual: setting.value }
      : { ...setting, usual: undefined },
  );
  const changed = settings.flatMap(({ name, value }) => {
    const typed = edits[name]?.trim();
    return typed && typed !== value ? [[name, typed] as const] : [];
  });

  function hintFor({ name, source, inherited, savesTo }: Status['settings'][number]): string | undefined {
    if (savesTo && changed.some(([edited]) => edited === name)) return t('savesTo', { place: savesTo });
    if (source) return t(inherited ? 'inherited' : 'from', { place: source });
    return name === 'file' ? t('share') : undefined;
  }

  return (
    <Card className="p-3.5 wrap-anywhere">
      <Form
        onSubmit={() => configure.mutate({ profile, provider: provider.name, values: Object.fromEntries(changed) })}
      >
        {settings.map((setting) => (
          <Input
            key={setting.name}
            label={t(`names.${setting.name}`)}
            hint={hintFor(setting)}
            type={setting.name === 'key' ? 'password' : 'text'}
            autoComplete={setting.name === 'key' ? 'new-password' : 'off'}
            spellCheck={false}
            readOnly={!setting.savesTo}
            className="read-only:border-line read-only:bg-sunken"
            placeholder={setting.usual ?? t(setting.name === 'key' && setting.isSet ? 'keySet' : 'notSet')}
            value={edits[setting.name] ?? setting.value ?? ''}
            onValue={(value) => edit({ [setting.name]: value })}
          />
        ))}
        <ErrorNotice error={configure.error} />
        <div className="flex justify-end gap-2">
          {keyPlace && <Button onClick={askToRemove}>{t('removeKey')}</Button>}
          <Button type="submit" variant="primary" disabled={changed.length === 0} busy={configure.isPending}>
            {t('save')}
          </Button>
        </div>
      </Form>
      {removing}
    </Card>
  );
}

function RemoveKeyDialog({ provider, place, onClose }: { provider: Status; place: string; onClose: () => void }) {
  const t = useTranslations('providers.settings');
  const profile = useProfile();
  const noteRestart = useContext(RestartContext);
  const removing = useAction(trpc.providers.configure, {
    inlineError: true,
    onSuccess(result) {
      const next = result.status.settings.find(({ name }) => name === 'key')?.source;
      toast.success(next ? t('anotherKey', { place: next }) : t('keyRemoved'));
      noteRestart(result);
      askAgain();
      onClose();
    },
  });
  const remove = () => removing.mutate({ profile, provider: provider.name, values: {}, removeKey: true });
  return (
    <ConfirmDialog
      danger
      title={t('removeKey')}
      label={t('removeKey')}
      action={removing}
      onConfirm={remove}
      onClose={onClose}
    >
      <p className="wrap-anywhere">{t('removeKeyAbout', { place })}</p>
    </ConfirmDialog>
  );
}
