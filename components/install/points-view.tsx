import { useQuery } from '@tanstack/react-query';
import { Archive, Plus, Trash2 } from 'lucide-react';
import { useTranslations } from 'next-intl';
import { useState } from 'react';
import { toast } from 'sonner';
import type { Outputs } from '@/server/api/types';
import { releaseLabel } from '@/server/rules/install/update';
import { notice } from '@/server/rules/install/update-notices';
import { formatBytes } from '@/server/rules/limits';
import { trpc, useAction } from '../lib/api';
import { useProfiles } from '../lib/profile';
import { useJob } from '../lib/use-job';
import { Button, IconButton } from '../ui/button';
import { ConfirmDialog, Dialog, DialogActions, DialogButton, useDialog } from '../ui/dialog';
import { Checkbox, Input, SearchInput } from '../ui/fields';
import { Loaded } from '../ui/notice';
import { CardList, EmptyState } from '../ui/page';
import { LoadedSection, Mono, Note } from '../ui/rows';
import { Badge, RelativeTime } from '../ui/text';
import { NoticeList, useNoticeText, useRestoreFile } from './notice-list';
import { RollbackButton } from './rollback-dialog';

type Point = Outputs['update']['points']['list']['points'][number];

const LISTED_FILES = 100;
const HEALTH_TONES = { good: 'success', broken: 'danger', unchecked: 'neutral' } as const;

export function PointsView() {
  const t = useTranslations('update');
  const list = useQuery(trpc.update.points.list.queryOptions());
  const create = (
    <DialogButton icon={Plus} dialog={(close) => <CreatePointDialog onClose={close} />}>
      {t('points.create')}
    </DialogButton>
  );
  return (
    <LoadedSection title={t('views.points')} description={t('points.about')} actions={create} query={list}>
      {({ points, folder }) =>
        points.length === 0 ? (
          <EmptyState icon={Archive} title={t('points.empty')} description={t('points.emptyAbout')} />
        ) : (
          <>
            <CardList aria-label={t('views.points')}>
              {points.map((point) => (
                <PointRow key={point.id} point={point} />
              ))}
            </CardList>
            <Note>
              {t('points.total', { size: formatBytes(points.reduce((sum, point) => sum + point.bytes, 0)) })} ·{' '}
              <Mono>{folder}</Mono>
            </Note>
          </>
        )
      }
    </LoadedSection>
  );
}

function PointRow({ point }: { point: Point }) {
  const t = useTranslations('update');
  const { id, kind, label, createdAt } = point;
  const [deleting, askToDelete] = useDialog((close) => <DeletePointDialog id={id} onClose={close} />);
  const [bringing, setBringing] = useState<string>();
  return (
    <li className="flex flex-wrap items-center gap-x-3 gap-y-1 px-3.5 py-2">
      <div className="min-w-0 flex-1 basis-60">
        <p>
          {kind ? (
            <span className="mr-2 font-medium wrap-anywhere">{label ?? t(`points.kinds.${kind}`)}</span>
          ) : (
            <Badge tone="danger">{t('points.damaged')}</Badge>
          )}
          {!point.damaged && (
            <Badge tone={HEALTH_TONES[point.health]} title={t(`points.healthAbout.${point.health}`)} className="mr-1.5">
              {t(`points.health.${point.health}`)}
            </Badge>
          )}
          {point.conversations && <Badge>{t('points.withConversations')}</Badge>}
        </p>
        <Note className="flex flex-wrap items-baseline gap-x-3">
          <Mono>{id}</Mono>
          {createdAt && <RelativeTime at={createdAt} />}
          <span className="empty:hidden">{releaseLabel(point.version, point.commit)}</span>
          <span className="tabular-nums">{formatBytes(point.bytes)}</span>
        </Note>
      </div>
      <div className="-ml-2.5 flex flex-wrap items-center gap-1">
        {point.deletedProfiles.map((profile) => (
          <Button key={profile} variant="ghost" size="sm" onClick={() => setBringing(profile)}>
            {t('points.bringBack', { profile })}
          </Button>
        ))}
        {!point.damaged && (
          <>
            <DialogButton variant="ghost" size="sm" dialog={(close) => <PointFilesDialog id={id} onClose={close} />}>
              {t('points.files')}
            </DialogButton>
            <RollbackButton id={id} size="sm" />
          </>
        )}
        <IconButton icon={Trash2} label={t('points.delete', { id })} onClick={askToDelete} />
      </div>
      {bringing && <BringBackDialog point={point} profile={bringing} onClose={() => setBringing(undefined)} />}
      {deleting}
    </li>
  );
}

interface PointDialogProps {
  id: string;
  onClose: () => void;
}

function CreatePointDialog({ onClose }: { onClose: () => void }) {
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

function DeletePointDialog({ id, onClose }: PointDialogProps) {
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

function BringBackDialog({ point, profile, onClose }: { point: Point; profile: string; onClose: () => void }) {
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

function PointFilesDialog({ id, onClose }: PointDialogProps) {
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
