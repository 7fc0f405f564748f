import { ArrowRightLeft, Ellipsis, Pencil, Trash2 } from 'lucide-react';
import { useTranslations } from 'next-intl';
import type { Target } from '@/server/rules/targets';
import { countChars } from '@/server/rules/text';
import { useProfile } from '../lib/profile';
import type { ShowDialog } from '../shell/feature';
import { FEATURES } from '../shell/features';
import { IconButton } from '../ui/button';
import { Menu, MenuItem } from '../ui/menu';
import { Card } from '../ui/page';
import { UserText } from '../ui/text';
import { MarkedEntry, ScanWarning } from './scan-marks';
import { TransferDialog } from './transfer-dialog';
import type { Draft } from './use-draft';
import { TAKES_FOCUS } from './use-kept-focus';

interface SavedCardProps {
  target: Target;
  entry: string;
  draft: Draft;
  showDialog: ShowDialog;
}

/** An entry as it is in the file. */
export function SavedCard({ target, entry, draft, showDialog }: SavedCardProps) {
  const t = useTranslations('memory.card');
  const slot = { profile: useProfile(), target, entry };

  return (
    <Card className="flex flex-col gap-1 px-3.5 pt-2.5 pb-1.5 hover:border-line-strong">
      <UserText className="leading-relaxed" onDoubleClick={() => draft.begin(entry)}>
        <MarkedEntry text={entry} />
      </UserText>
      <ScanWarning text={entry} />
      <div className="-mr-2 flex items-center gap-0.5">
        <div className="flex min-w-0 flex-1 flex-wrap items-center gap-x-3 text-xs text-muted">
          <span className="tabular-nums">{t('chars', { count: countChars(entry) })}</span>
          {FEATURES.map(({ EntryMeta }, index) => EntryMeta && <EntryMeta key={index} {...slot} />)}
        </div>
        <IconButton icon={Pencil} label={t('edit')} onClick={() => draft.begin(entry)} {...TAKES_FOCUS} />
        <IconButton icon={Trash2} label={t('delete')} onClick={() => draft.begin(entry, true)} />
        <Menu trigger={<IconButton icon={Ellipsis} label={t('more')} />}>
          <MenuItem
            icon={ArrowRightLeft}
            onSelect={() => showDialog((close) => <TransferDialog target={target} entry={entry} onClose={close} />)}
          >
            {t('transfer')}
          </MenuItem>
          {FEATURES.map(
            ({ EntryMenuItems }, index) =>
              EntryMenuItems && <EntryMenuItems key={index} {...slot} showDialog={showDialog} />,
          )}
        </Menu>
      </div>
    </Card>
  );
}
