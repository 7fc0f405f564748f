import { Download, Ellipsis, Upload } from 'lucide-react';
import { useTranslations } from 'next-intl';
import { joinEntries } from '@/server/rules/memory/entries';
import { STORES, type Target } from '@/server/rules/targets';
import { client } from '../lib/api';
import { downloadText } from '../lib/download';
import { useErrorToast } from '../lib/problems';
import { useProfile } from '../lib/profile';
import { useMenuDialog } from '../shell/feature';
import { FEATURES } from '../shell/features';
import { IconButton } from '../ui/button';
import { Menu, MenuItem } from '../ui/menu';
import { ImportDialog } from './import-dialog';

export function StoreMenu({ target }: { target: Target }) {
  const t = useTranslations('memory.menu');
  const profile = useProfile();
  const showError = useErrorToast();
  const [dialog, showDialog] = useMenuDialog();
  const { fileName } = STORES[target];

  async function exportAll() {
    const data = await client.memory.export.query({ profile });
    downloadText(`memdesk-${profile}.json`, `${JSON.stringify(data, null, 2)}\n`);
  }

  async function exportFile() {
    const { stores } = await client.memory.export.query({ profile, target });
    downloadText(fileName, joinEntries(stores[target] ?? []));
  }

  return (
    <>
      <Menu trigger={<IconButton variant="secondary" className="size-8" icon={Ellipsis} label={t('label')} />}>
        <MenuItem
          icon={Upload}
          onSelect={() => showDialog((close) => <ImportDialog target={target} onClose={close} />)}
        >
          {t('import')}
        </MenuItem>
        <MenuItem icon={Download} onSelect={() => void exportAll().catch(showError)}>
          {t('exportAll')}
        </MenuItem>
        <MenuItem icon={Download} onSelect={() => void exportFile().catch(showError)}>
          {t('exportFile', { file: fileName })}
        </MenuItem>
        {FEATURES.map(
          ({ StoreMenuItems }, index) => StoreMenuItems && <StoreMenuItems key={index} showDialog={showDialog} />,
        )}
      </Menu>
      {dialog}
    </>
  );
}
