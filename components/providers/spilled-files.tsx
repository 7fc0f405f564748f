import { useQuery } from '@tanstack/react-query';
import { Trash2 } from 'lucide-react';
import { useTranslations } from 'next-intl';
import { useState } from 'react';
import { formatBytes } from '@/server/rules/limits';
import { trpc, useAction } from '../lib/api';
import { useProfile } from '../lib/profile';
import { useUrlParam } from '../lib/url-state';
import { Button, IconButton } from '../ui/button';
import { ConfirmDialog, Dialog } from '../ui/dialog';
import { Loaded } from '../ui/notice';
import { CardList, Section } from '../ui/page';
import { CodeBlock, RelativeTime } from '../ui/text';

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
