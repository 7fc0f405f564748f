import { useQuery } from '@tanstack/react-query';
import { Trash2 } from 'lucide-react';
import { useTranslations } from 'next-intl';
import { useState } from 'react';
import type { Outputs } from '@/server/api/types';
import { formatBytes } from '@/server/rules/limits';
import { recallThreshold, SPILL_KEYS } from '@/server/rules/providers/spill';
import { parseWholeNumber } from '@/server/rules/text';
import { trpc, useAction } from '../lib/api';
import { useProfile } from '../lib/profile';
import { useUrlParam } from '../lib/url-state';
import { Button, IconButton } from '../ui/button';
import { ConfirmDialog, Dialog } from '../ui/dialog';
import { Form, Input, Switch } from '../ui/fields';
import { ErrorNotice, Loaded, Notice } from '../ui/notice';
import { Card, CardList, Section } from '../ui/page';
import { LoadedSection } from '../ui/rows';
import { CodeBlock, RelativeTime } from '../ui/text';
import { useSettingsForm } from './use-settings-form';

const SWITCHES = ['enabled', 'prefetchSpill'] as const;
const COUNTS = ['maxChars', 'previewHead', 'previewTail'] as const;

type Count = (typeof COUNTS)[number];
type Edits = Record<(typeof SWITCHES)[number], boolean> & Record<Count | 'directory', string>;

export function SpillSettings() {
  const t = useTranslations('providers.spill');
  const settings = useQuery(trpc.providers.spill.settings.queryOptions({ profile: useProfile() }));
  return (
    <LoadedSection title={t('title')} description={t('about')} query={settings}>
      {(saved) => <SpillForm saved={saved} />}
    </LoadedSection>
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
  const { enabled = saved.enabled, prefetchSpill = saved.prefetchSpill } = edits;
  const threshold = recallThreshold({ ...saved, enabled, prefetchSpill, maxChars: values.maxChars ?? saved.maxChars });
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

const SHOWN_AT_ONCE = 20;

export function SpilledFiles() {
  const t = useTranslations('providers.files');
  const listing = useQuery(trpc.providers.spill.files.queryOptions({ profile: useProfile() }));
  const [opened, open] = useUrlParam('file');
  const [doomed, setDoomed] = useState<{ name?: string; count: number }>();
  const [shown, setShown] = useState(SHOWN_AT_ONCE);
  const count = listing.data?.files.length ?? 0;
  const clearAll = count > 0 && (
    <Button size="sm" onClick={() => setDoomed({ count })}>
      {t('clearAll')}
    </Button>
  );
  return (
    <Section title={t('title')} description={t(listing.data && count === 0 ? 'none' : 'about')} actions={clearAll}>
      <Loaded query={listing}>
        {({ files }) =>
          files.length > 0 && (
            <CardList aria-label={t('title')}>
              {files.slice(0, shown).map(({ name, path, session, bytes, modifiedAt }) => (
                <li key={path} className="flex items-center gap-2 pr-2">
                  <button
                    type="button"
                    className="flex min-w-0 flex-1 flex-wrap items-baseline gap-x-3 px-3.5 py-2.5 text-left -outline-offset-2 hover:text-accent"
                    onClick={() => open(name)}
                  >
                    <span className="min-w-0 flex-1 basis-56 truncate font-mono text-[12.5px]">
                      {session}/{name}
                    </span>
                    <span className="text-xs text-muted">{formatBytes(bytes)}</span>
                    <span className="text-xs text-muted">
                      <RelativeTime at={modifiedAt} />
                    </span>
                  </button>
                  <IconButton icon={Trash2} label={t('clearOne')} onClick={() => setDoomed({ name, count: 1 })} />
                </li>
              ))}
            </CardList>
          )
        }
      </Loaded>
      {count > shown && (
        <Button className="self-center" onClick={() => setShown(shown * 5)}>
          {t('more')}
        </Button>
      )}
      {opened && <FileDialog name={opened} onClose={() => open(undefined)} />}
      {doomed && <ClearDialog {...doomed} onClose={() => setDoomed(undefined)} />}
    </Section>
  );
}

function FileDialog({ name, onClose }: { name: string; onClose: () => void }) {
  const t = useTranslations('providers.files');
  const file = useQuery(trpc.providers.spill.file.queryOptions({ profile: useProfile(), name }));
  return (
    <Dialog wide title={t('file')} description={file.data?.path} onClose={onClose}>
      <Loaded query={file}>{({ text }) => <CodeBlock text={text} />}</Loaded>
    </Dialog>
  );
}

function ClearDialog({ name, count, onClose }: { name?: string; count: number; onClose: () => void }) {
  const t = useTranslations('providers.files');
  const profile = useProfile();
  const clear = useAction(trpc.providers.spill.clear, {
    done: ({ removed }) => t('cleared', { count: removed }),
    onSuccess: onClose,
  });
  return (
    <ConfirmDialog
      danger
      title={t('clearTitle', { count })}
      description={t('clearAbout')}
      label={t('clear')}
      action={clear}
      onConfirm={() => clear.mutate({ profile, name, all: !name })}
      onClose={onClose}
    />
  );
}
