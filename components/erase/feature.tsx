import { Eraser } from 'lucide-react';
import { useTranslations } from 'next-intl';
import type { PageFeature, ShowDialog } from '../shell/feature';
import { MenuItem, MenuSeparator } from '../ui/menu';
import { EraseDialog } from './erase-dialog';

export const eraseFeature: PageFeature = { EntryMenuItems: EraseItem, StoreMenuItems: EraseItem };

function EraseItem({ entry, showDialog }: { entry?: string; showDialog: ShowDialog }) {
  const t = useTranslations('memory');
  return (
    <>
      <MenuSeparator />
      <MenuItem
        icon={Eraser}
        onSelect={() => showDialog((close) => <EraseDialog initialText={entry} onClose={close} />)}
      >
        {t(entry === undefined ? 'menu.erase' : 'card.erase')}
      </MenuItem>
    </>
  );
}
