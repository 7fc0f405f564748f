import { useQuery } from '@tanstack/react-query';
import { useTranslations } from 'next-intl';
import { useState } from 'react';
import { toast } from 'sonner';
import { notice } from '@/server/rules/install/update-notices';
import { formatBytes } from '@/server/rules/limits';
import { trpc, useAction } from '../lib/api';
import { useProfiles } from '../lib/profile';
import { useJob } from '../lib/use-job';
import { Button } from '../ui/button';
import { Dialog, DialogActions } from '../ui/dialog';
import { Checkbox, Form, Input, SearchInput } from '../ui/fields';
import { ErrorNotice, Loaded } from '../ui/notice';
import { CardList } from '../ui/page';
import { NoticeList, useNoticeText, useRestoreFile } from './notice-list';
import { Mono } from './parts';
import type { Point, PointFile } from './types';

const LISTED_FILES = 100;

interface PointDialogProps {
  id: string;
  onClose: () => void;
}

export function CreatePointDialog({ onClose }: Pick<PointDialogProps, 'onClose'>) {
  const t = useTranslations('update.points');
  const [label, setLabel] = useState('');
  const [conversations, setConversations] = useState(true);
  const create = useAction(trpc.update.points.create, {
    inlineError: true,
    onSuccess({ id }) {
      toast.success(t('created', { id }));
      onClose();
    },
  });
  const job = useJob('restore_point', create.isPending, onClose);
  return (
    <Dialog title={t('create')} onClose={job.close}>
      <Form onSubmit={() => create.mutate({ label, conversations })}>
        <Input label={t('label')} value={label} maxLength={200} onValue={setLabel} />
        <Checkbox label={t('conversations')} checked={conversations} onValue={setConversations} />
        {job.bar}
        <ErrorNotice error={create.error} />
        <DialogActions>
          <Button type="submit" variant="primary" busy={create.isPending}>
            {t('create')}
          </Button>
        </DialogActions>
      </Form>
    </Dialog>
  );
}

export function DeletePointDialog({ id, onClose }: PointDialogProps) {
  const t = useTranslations('update.points');
  const remove = useAction(trpc.update.points.delete, { inlineError: true, onSuccess: onClose });
  return (
    <Dialog title={t('deleteTitle', { id })} description={t('deleteAbout')} onClose={onClose}>
      <ErrorNotice error={remove.error} />
      <DialogActions>
        <Button variant="danger" busy={remove.isPending} onClick={() => remove.mutate({ id })}>
          {t('deleteConfirm')}
        </Button>
      </DialogActions>
    </Dialog>
  );
}

export function BringBackDialog({ point, profile, onClose }: { point: Point; profile: string; onClose: () => void }) {
  const t = useTranslations('update.points');
  const noticeText = useNoticeText();
  const isTaken = useProfiles().all.some((other) => other.name === profile);
  const [name, setName] = useState(isTaken ? `${profile}-old` : profile);
  const bringBack = useAction(trpc.update.points.bringBack, {
    inlineError: true,
    onSuccess(made) {
      onClose();
      toast.success(t('broughtBack', { name: made.name }), { description: made.notices.map(noticeText).join(' ') });
    },
  });
  const job = useJob('restore', bringBack.isPending, onClose);
  return (
    <Dialog title={t('bringBack', { profile })} description={t('bringBackAbout')} onClose={job.close}>
      <Form onSubmit={() => bringBack.mutate({ id: point.id, profile, name })}>
        {!point.conversations && <NoticeList notices={[notice('point_partial', {})]} />}
        <Input label={t('bringBackAs')} required value={name} onValue={setName} />
        {job.bar}
        <ErrorNotice error={bringBack.error} />
        <DialogActions>
          <Button type="submit" variant="primary" busy={bringBack.isPending}>
            {t('bringBackConfirm')}
          </Button>
        </DialogActions>
      </Form>
    </Dialog>
  );
}

export function PointFilesDialog({ id, onClose }: PointDialogProps) {
  const t = useTranslations('update.points');
  const [filter, setFilter] = useState('');
  const point = useQuery(trpc.update.points.show.queryOptions({ id }));
  const matches = (point.data?.files ?? []).filter(({ profile, path }) =>
    `${profile} ${path}`.toLowerCase().includes(filter.trim().toLowerCase()),
  );
  return (
    <Dialog wide title={t('filesOf', { id })} description={t('filesAbout')} onClose={onClose}>
      <SearchInput label={t('filter')} value={filter} onValue={setFilter} />
      <Loaded query={point}>
        {() =>
          matches.length === 0 ? (
            <p className="text-muted">{t('noFiles')}</p>
          ) : (
            <CardList>
              {matches.slice(0, LISTED_FILES).map((file) => (
                <FileRow key={`${file.profile}/${file.path}`} id={id} file={file} />
              ))}
            </CardList>
          )
        }
      </Loaded>
      {matches.length > LISTED_FILES && (
        <p className="text-muted">{t('tooMany', { count: matches.length - LISTED_FILES })}</p>
      )}
      <DialogActions />
    </Dialog>
  );
}

/** The first press asks, and the second restores. */
function FileRow({ id, file: { profile, path, bytes } }: { id: string; file: PointFile }) {
  const t = useTranslations('update.points');
  const [asked, setAsked] = useState(false);
  const restore = useRestoreFile();
  return (
    <li className="flex items-center gap-3 py-1 pr-1.5 pl-3">
      <span className="flex min-w-0 flex-1 flex-col justify-between gap-x-3 sm:flex-row sm:items-baseline">
        <Mono>{path}</Mono>
        <span className="text-[13px] text-muted tabular-nums sm:whitespace-nowrap">
          {profile} · {formatBytes(bytes)}
        </span>
      </span>
      <Button
        size="sm"
        variant={asked ? 'danger' : 'ghost'}
        aria-label={asked ? undefined : t('restoreNamed', { file: path, profile })}
        busy={restore.isPending}
        onBlur={() => setAsked(false)}
        once
        onClick={() => {
          if (asked) restore.mutate({ id, profile, path });
          setAsked(!asked);
        }}
      >
        {asked ? t('overwrite') : t('restore')}
      </Button>
    </li>
  );
}
