import { useMutation, useQuery } from '@tanstack/react-query';
import { useTranslations } from 'next-intl';
import { useState } from 'react';
import { trpc } from '../lib/api';
import { problemOf } from '../lib/problems';
import { Button } from '../ui/button';
import { Dialog, DialogActions } from '../ui/dialog';
import { Form, Input } from '../ui/fields';
import { ErrorNotice, Notice } from '../ui/notice';

export function DemoBanner() {
  const t = useTranslations('shell.demo');
  const home = useQuery(trpc.home.read.queryOptions()).data;
  const [opening, setOpening] = useState(false);
  if (!home?.demo) return null;
  const action = (
    <Button size="sm" onClick={() => setOpening(true)}>
      {t('leave')}
    </Button>
  );
  return (
    <>
      <Notice tone="accent" action={action} className="rounded-none border-b px-4 py-1.5 md:px-8">
        <strong className="font-semibold">{t('title')}</strong> {t('about')}
      </Notice>
      {opening && <OpenHomeDialog defaultPath={home.defaultPath} onClose={() => setOpening(false)} />}
    </>
  );
}

/** A folder is created only by a second, explicit click, after it was found to be missing. */
function OpenHomeDialog({ defaultPath, onClose }: { defaultPath: string; onClose: () => void }) {
  const t = useTranslations('shell.demo');
  const [path, setPath] = useState(defaultPath);
  // A full load, so that nothing of the demo stays in the page's cache.
  const open = useMutation(
    trpc.home.open.mutationOptions({ onSuccess: () => window.location.replace(window.location.origin) }),
  );
  const missing = problemOf(open.error)?.code === 'home_not_found' && open.variables?.path === path;
  const create = (
    <Button size="sm" onClick={() => open.mutate({ path, create: true })}>
      {t('create')}
    </Button>
  );
  return (
    <Dialog title={t('leave')} description={t('leaveAbout')} onClose={onClose}>
      <Form onSubmit={() => open.mutate({ path })}>
        <Input
          label={t('folder')}
          hint={t.rich('folderHint', { code: (flag) => <code className="whitespace-nowrap">{flag}</code> })}
          required
          className="font-mono"
          value={path}
          onValue={setPath}
        />
        {missing ? (
          <Notice tone="warning" action={create}>
            {t('missing')}
          </Notice>
        ) : (
          <ErrorNotice error={open.error} />
        )}
        <DialogActions>
          <Button type="submit" variant="primary" busy={open.isPending || open.isSuccess}>
            {t('open')}
          </Button>
        </DialogActions>
      </Form>
    </Dialog>
  );
}
