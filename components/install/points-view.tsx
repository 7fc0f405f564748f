import { useQuery } from '@tanstack/react-query';
import { Archive, Plus, Trash2 } from 'lucide-react';
import { useTranslations } from 'next-intl';
import { useState } from 'react';
import { releaseLabel } from '@/server/rules/install/update';
import { formatBytes } from '@/server/rules/limits';
import { trpc } from '../lib/api';
import { Button, IconButton } from '../ui/button';
import { DialogButton, useDialog } from '../ui/dialog';
import { Loaded } from '../ui/notice';
import { CardList, EmptyState, Section } from '../ui/page';
import { Mono, Note } from '../ui/rows';
import { Badge, RelativeTime } from '../ui/text';
import { BringBackDialog, CreatePointDialog, DeletePointDialog, PointFilesDialog } from './point-dialogs';
import { RollbackButton } from './rollback-dialog';
import type { Point } from './use-update';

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
              <Note>
                {t('points.total', { size: formatBytes(points.reduce((sum, point) => sum + point.bytes, 0)) })} ·{' '}
                <Mono>{folder}</Mono>
              </Note>
            </>
          )
        }
      </Loaded>
    </Section>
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
