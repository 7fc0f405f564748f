import { Check, X } from 'lucide-react';
import { useTranslations } from 'next-intl';
import { useState } from 'react';
import { PROVIDER_OPERATIONS, type SettingName } from '@/server/rules/providers/names';
import { trpc, useAction } from '../lib/api';
import { useProfile } from '../lib/profile';
import { Button } from '../ui/button';
import { Form, Input } from '../ui/fields';
import { ErrorNotice } from '../ui/notice';
import { Card, Section } from '../ui/page';
import { Badge } from '../ui/text';
import { useAskAgain, useHealth, type Status } from './provider-queries';
import { RemoveKeyDialog } from './remove-key-dialog';
import { useSettingsForm } from './use-settings-form';

export function ProviderSettings({ provider }: { provider: Status }) {
  const t = useTranslations('providers');
  const health = useHealth(provider, false);
  const askAgain = useAskAgain();
  const checkAgain = (
    <Button size="sm" busy={health.isFetching} onClick={askAgain}>
      {t('settings.checkAgain')}
    </Button>
  );
  if (provider.problem) return null;
  return (
    <>
      {provider.configured && <ErrorNotice error={health.data?.problem} action={checkAgain} />}
      <Section title={t('settings.title')} description={t('settings.about')}>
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
  const { edits, edit, callbacks } = useSettingsForm<Record<SettingName, string>>(t('saved'));
  const configure = useAction(trpc.providers.configure, {
    inlineError: true,
    // The mutation's variables hold the key.
    gcTime: 0,
    ...callbacks,
  });
  const [removing, setRemoving] = useState(false);
  const keyPlace = provider.settings.find(({ name }) => name === 'key')?.removesFrom;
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
          {keyPlace && <Button onClick={() => setRemoving(true)}>{t('removeKey')}</Button>}
          <Button type="submit" variant="primary" disabled={changed.length === 0} busy={configure.isPending}>
            {t('save')}
          </Button>
        </div>
      </Form>
      {removing && <RemoveKeyDialog provider={provider} place={keyPlace ?? ''} onClose={() => setRemoving(false)} />}
    </Card>
  );
}
