import { useQuery } from '@tanstack/react-query';
import { useTranslations } from 'next-intl';
import type { Outputs } from '@/server/api/types';
import { recallThreshold, SPILL_KEYS } from '@/server/rules/providers/spill';
import { parseWholeNumber } from '@/server/rules/text';
import { trpc, useAction } from '../lib/api';
import { useProfile } from '../lib/profile';
import { Button } from '../ui/button';
import { Form, Input, Switch } from '../ui/fields';
import { ErrorNotice, Loaded, Notice } from '../ui/notice';
import { Card, Section } from '../ui/page';
import { useSettingsForm } from './provider-queries';

const SWITCHES = ['enabled', 'prefetchSpill'] as const;
const COUNTS = ['maxChars', 'previewHead', 'previewTail'] as const;

type Count = (typeof COUNTS)[number];
type Edits = Record<(typeof SWITCHES)[number], boolean> & Record<Count | 'directory', string>;

export function SpillSettings() {
  const t = useTranslations('providers.spill');
  const settings = useQuery(trpc.providers.spill.settings.queryOptions({ profile: useProfile() }));
  return (
    <Section title={t('title')} description={t('about')}>
      <Loaded query={settings}>{(saved) => <SpillForm saved={saved} />}</Loaded>
    </Section>
  );
}

function SpillForm({ saved }: { saved: Outputs['providers']['spill']['settings'] }) {
  const t = useTranslations('providers.spill');
  const profile = useProfile();
  const { edits, edit, options } = useSettingsForm<Edits>(t('saved'));
  const update = useAction(trpc.providers.spill.update, options);

  const count = (name: Count) => (edits[name] === undefined ? undefined : parseWholeNumber(edits[name]));
  const isBad = (name: Count) => name in edits && (count(name) ?? -1) < (name === 'maxChars' ? 1 : 0);
  const values = {
    ...edits,
    maxChars: count('maxChars'),
    previewHead: count('previewHead'),
    previewTail: count('previewTail'),
  };
  const { enabled, prefetchSpill } = { ...saved, ...edits };
  const threshold = recallThreshold({ enabled, prefetchSpill, maxChars: values.maxChars ?? saved.maxChars });
  const keyOf = (name: keyof typeof SPILL_KEYS) => <code className="wrap-anywhere">{SPILL_KEYS[name]}</code>;

  return (
    <Card className="p-3.5">
      <Form onSubmit={() => update.mutate({ profile, values })}>
        {SWITCHES.map((name) => (
          <label key={name} className="flex items-center justify-between gap-4">
            <span className="min-w-0">
              <span className="block font-medium">{t(name)}</span>
              <span className="block text-xs text-muted">{t(`${name}About`)}</span>
              <span className="block text-xs text-muted">{keyOf(name)}</span>
            </span>
            <Switch checked={edits[name] ?? saved[name]} onCheckedChange={(on) => edit({ [name]: on })} />
          </label>
        ))}
        <div className="grid gap-4 sm:grid-cols-3">
          {COUNTS.map((name) => (
            <Input
              key={name}
              label={t(name)}
              hint={keyOf(name)}
              inputMode="numeric"
              aria-invalid={isBad(name)}
              value={edits[name] ?? saved[name]}
              onValue={(value) => edit({ [name]: value })}
            />
          ))}
        </div>
        <Input
          label={t('directory')}
          hint={keyOf('directory')}
          value={edits.directory ?? saved.directory}
          onValue={(value) => edit({ directory: value })}
        />
        {COUNTS.some(isBad) && <Notice tone="danger">{t('badCount')}</Notice>}
        <ErrorNotice error={update.error} />
        <div className="flex flex-wrap items-center justify-between gap-2">
          <p className="min-w-0 flex-1 basis-56 text-[13px] text-muted">
            <span className="font-medium text-fg">
              {threshold === null ? t('never') : t('threshold', { threshold })}
            </span>{' '}
            {t('restart')}
          </p>
          <Button
            type="submit"
            variant="primary"
            disabled={Object.keys(edits).length === 0 || COUNTS.some(isBad)}
            busy={update.isPending}
          >
            {t('save')}
          </Button>
        </div>
      </Form>
    </Card>
  );
}
