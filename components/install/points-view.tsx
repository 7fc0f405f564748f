import { useQuery } from '@tanstack/react-query';
import { Archive, Plus, Trash2, Undo2 } from 'lucide-react';
import { useTranslations } from 'next-intl';
import { useState } from 'react';
import { releaseLabel } from '@/server/rules/install/update';
import { formatBytes } from '@/server/rules/limits';
import { trpc } from '../lib/api';
import { Button, IconButton } from '../ui/button';
import { Loaded } from '../ui/notice';
import { CardList, EmptyState, Section } from '../ui/page';
import { Badge, RelativeTime } from '../ui/text';
import { Mono } from './parts';
import { BringBackDialog, CreatePointDialog, DeletePointDialog, PointFilesDialog } from './point-dialogs';
import { RollbackDialog } from './rollback-dialog';
import type { Point } from './types';

const DIALOGS = { files: PointFilesDialog, rollback: RollbackDialog, delete: DeletePointDialog };
const HEALTH_TONES = { good: 'success', broken: 'danger', unchecked: 'neutral' } as const;

export function PointsView() {
  const t = useTranslations('update');
  const [creating, setCreating] = useState(false);
  const list = useQuery(trpc.update.points.list.queryOptions());
  const create = (
    <Button onClick={() => setCreating(true)}>
      <Plus />
      {t('points.create')}
    </Button>
  );
  return (
    <Section title={t('views.points')} description={t('points.about')} actions={create}>
      <Loaded query={list}>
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
              <p className="text-[13px] text-muted">
                {t('points.total', { size: formatBytes(points.reduce((sum, point) => sum + point.bytes, 0)) })} ·{' '}
                <Mono>{folder}</Mono>
              </p>
            </>
          )
        }
      </Loaded>
      {creating && <CreatePointDialog onClose={() => setCreating(false)} />}
    </Section>
  );
}

function PointRow({ point }: { point: Point }) {
  const t = useTranslations('update');
  const [open, setOpen] = useState<keyof typeof DIALOGS>();
  const [bringing, setBringing] = useState<string>();
  const OpenDialog = open && DIALOGS[open];
  const { id, kind, label, createdAt } = point;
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
        <p className="flex flex-wrap items-baseline gap-x-3 text-[13px] text-muted">
          <Mono>{id}</Mono>
          {createdAt && <RelativeTime at={createdAt} />}
          <span className="empty:hidden">{releaseLabel(point.version, point.commit)}</span>
          <span className="tabular-nums">{formatBytes(point.bytes)}</span>
        </p>
      </div>
      <div className="-ml-2.5 flex flex-wrap items-center gap-1">
        {point.deletedProfiles.map((profile) => (
          <Button key={profile} variant="ghost" size="sm" onClick={() => setBringing(profile)}>
            {t('points.bringBack', { profile })}
          </Button>
        ))}
        {!point.damaged && (
          <>
            <Button variant="ghost" size="sm" onClick={() => setOpen('files')}>
              {t('points.files')}
            </Button>
            <Button size="sm" onClick={() => setOpen('rollback')}>
              <Undo2 />
              {t('rollback.open')}
            </Button>
          </>
        )}
        <IconButton icon={Trash2} label={t('points.delete', { id })} onClick={() => setOpen('delete')} />
      </div>
      {bringing && <BringBackDialog point={point} profile={bringing} onClose={() => setBringing(undefined)} />}
      {OpenDialog && <OpenDialog id={id} onClose={() => setOpen(undefined)} />}
    </li>
  );
}
