import { useTranslations } from 'next-intl';
import { useId, useState } from 'react';
import type { Outputs } from '@/server/api/types';
import { leastOf, MAX_CHAR_LIMIT, parseLimit } from '@/server/rules/settings/keys';
import { client, trpc, useAction, useAnnounce } from '../lib/api';
import { useProfile } from '../lib/profile';
import { Button } from '../ui/button';
import { Form, Input, Switch } from '../ui/fields';
import { Notice } from '../ui/notice';
import { Badge } from '../ui/text';

export type Setting = Outputs['settings']['read']['settings'][number];

const SOURCE_TONES = { default: 'neutral', profile: 'accent', managed: 'warning' } as const;

interface SettingRowProps {
  setting: Setting;
  /** For a limit, the characters that its store holds. */
  used?: number;
  editable: boolean;
  /** For the memory tool, the platforms that lack it whatever the switch says. */
  offFor: string[];
}

export function SettingRow({ setting, used, editable, offFor }: SettingRowProps) {
  const t = useTranslations('settings');
  const profile = useProfile();
  const id = useId();
  const { name, key, value, source, effect, ambiguous, ignored } = setting;
  const [typed, setTyped] = useState<string>();
  const announce = useAnnounce();
  const restore = (backup: number) =>
    client.settings.restore.mutate({ profile, id: backup }).then(() => ({ message: t('restored') }));
  const saving = useAction(trpc.settings.update, {
    onSuccess({ backup }, { values }) {
      // What was typed during the save stays.
      setTyped((text) => (text !== undefined && parseLimit(text, 0) !== values[name] ? text : undefined));
      announce(t(`saved.${effect}`), backup ? () => restore(backup) : undefined, { id: 'setting-saved' });
    },
  });
  const save = (next: boolean | number) => !saving.isPending && saving.mutate({ profile, values: { [name]: next } });
  const turnOnFor = (platform: string) => saving.mutate({ profile, values: { toolsetOnFor: [platform] } });
  const disabled = !editable || source === 'managed';
  // The key lists what is turned off, but a switch reads better the other way round.
  const inverted = name === 'toolsetDisabled';
  const limit = typed === undefined ? Number(value) : parseLimit(typed, leastOf(name));
  const saveLimit = () => limit !== undefined && save(limit);

  return (
    <li className="flex flex-col gap-2 px-4 py-3">
      <div className="flex flex-wrap items-center gap-x-6 gap-y-2">
        <div className="min-w-0 flex-1 basis-56">
          <label htmlFor={id} className="font-medium">
            {t(`rows.${name}.label`)}
          </label>
          <p id={`${id}-about`} className="text-muted">
            {t(`rows.${name}.about`)}
            {typeof value === 'number' && used !== undefined && t('used', { used })}
          </p>
          <p className="mt-1.5 flex flex-wrap items-center gap-x-2 gap-y-1 text-xs text-muted">
            <Badge tone={SOURCE_TONES[source]}>{t(`source.${source}`)}</Badge>
            <code className="font-mono">{key}</code>
            <span>{t(`effect.${effect}`)}</span>
          </p>
        </div>
        {typeof value === 'boolean' ? (
          <Switch
            id={id}
            aria-describedby={`${id}-about`}
            disabled={disabled}
            checked={value !== inverted}
            onCheckedChange={(checked) => save(checked !== inverted)}
          />
        ) : (
          <Form className="flex-row gap-2" onSubmit={saveLimit}>
            <Input
              id={id}
              inputMode="numeric"
              aria-describedby={`${id}-about`}
              aria-invalid={limit === undefined}
              className="w-24 text-right tabular-nums"
              disabled={disabled}
              value={typed ?? value}
              onValue={setTyped}
            />
            {typed !== undefined && limit !== value && (
              <Button type="submit" variant="primary" disabled={limit === undefined} busy={saving.isPending}>
                {t('save')}
              </Button>
            )}
          </Form>
        )}
      </div>
      {limit === undefined && (
        <Notice tone="danger">{t('badLimit', { min: leastOf(name), max: MAX_CHAR_LIMIT })}</Notice>
      )}
      {typeof value === 'number' && limit !== undefined && used !== undefined && limit < used && (
        <Notice tone="warning">{t('belowUsed', { over: used - limit })}</Notice>
      )}
      {ignored && <Notice tone={value ? 'neutral' : 'warning'}>{t('review.ignored')}</Notice>}
      {source === 'managed' && <p className="text-xs text-muted">{t('managed')}</p>}
      {offFor.map((platform) => (
        <Notice
          key={platform}
          tone="warning"
          button={{ label: t('turnOnFor', { platform }), busy: saving.isPending, onClick: () => turnOnFor(platform) }}
        >
          {t('offFor', { platform })}
        </Notice>
      ))}
      {ambiguous && !disabled && (
        <Notice tone="warning" button={{ label: t('rewrite'), onClick: () => save(value) }}>
          {t('ambiguous')}
        </Notice>
      )}
    </li>
  );
}
