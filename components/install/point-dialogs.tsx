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
import { ConfirmDialog, Dialog, DialogActions } from '../ui/dialog';
import { Checkbox, Input, SearchInput } from '../ui/fields';
import { Loaded } from '../ui/notice';
import { CardList } from '../ui/page';
import { Mono } from '../ui/rows';
import { NoticeList, useNoticeText, useRestoreFile } from './notice-list';
import type { Point } from './use-update';

const LISTED_FILES = 100;

interface PointDialogProps {
  id: string;
  onClose: () => void;
}

export function CreatePointDialog({ onClose }: { onClose: () => void }) {
  const t = useTranslations('update.points');
  const [label, setLabel] = useState('');
  const [conversations, setConversations] = useState(true);
  const create = useAction(trpc.update.points.create, {
    inlineError: true,
    done: ({ id }) => t('created', { id }),
    onSuccess: onClose,
  });
  const job = useJob('restore_point', create.isPending, onClose);
  const submit = () => create.mutate({ label, conversations });
  return (
    <ConfirmDialog title={t('create')} label={t('create')} action={create} onSubmit={submit} onClose={job.close}>
      <Input label={t('label')} value={label} maxLength={200} onValue={setLabel} />
      <Checkbox label={t('conversations')} checked={conversations} onValue={setConversations} />
      {job.bar}
    </ConfirmDialog>
  );
}

export function DeletePointDialog({ id, onClose }: PointDialogProps) {
  const t = useTranslations('update.points');
  const remove = useAction(trpc.update.points.delete, { inlineError: true, onSuccess: onClose });
  return (
    <ConfirmDialog
      danger
      title={t('deleteTitle', { id })}
      description={t('deleteAbout')}
      label={t('deleteConfirm')}
      action={remove}
      onConfirm={() => remove.mutate({ id })}
      onClose={onClose}
    />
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
    <ConfirmDialog
      title={t('bringBack', { profile })}
      description={t('bringBackAbout')}
      label={t('bringBackConfirm')}
      action={bringBack}
      onSubmit={() => bringBack.mutate({ id: point.id, profile, name })}
      onClose={job.close}
    >
      {!point.conversations && <NoticeList notices={[notice('point_partial', {})]} />}
      <Input label={t('bringBackAs')} required value={name} onValue={setName} />
      {job.bar}
    </ConfirmDialog>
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
                <FileRow key={`${file.profile}/${file.path}`} {...file} id={id} />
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
function FileRow({ id, profile, path, bytes }: { id: string; profile: string; path: string; bytes: number }) {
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
