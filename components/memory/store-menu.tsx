import { Download, Ellipsis, Upload } from 'lucide-react';
import { useTranslations } from 'next-intl';
import { useState, type ReactNode } from 'react';
import { joinEntries } from '@/server/rules/memory/entries';
import { STORES, type Target } from '@/server/rules/targets';
import { client } from '../lib/api';
import { downloadText } from '../lib/download';
import { useErrorToast } from '../lib/problems';
import { useProfile } from '../lib/profile';
import type { ShowDialog } from '../shell/feature';
import { FEATURES } from '../shell/features';
import { Button } from '../ui/button';
import { Menu, MenuItem } from '../ui/menu';
import { ImportDialog } from './import-dialog';

export function StoreMenu({ target }: { target: Target }) {
  const t = useTranslations('memory.menu');
  const profile = useProfile();
  const showError = useErrorToast();
  const [dialog, setDialog] = useState<ReactNode>();
  const showDialog: ShowDialog = (render) => setDialog(render(() => setDialog(undefined)));
  const { fileName } = STORES[target];

  async function exportAll() {
    const data = await client.memory.export.query({ profile });
    downloadText(`memdesk-${profile}.json`, `${JSON.stringify(data, null, 2)}\n`);
  }

  async function exportFile() {
    const { stores } = await client.memory.export.query({ profile, target });
    downloadText(fileName, joinEntries(stores[target] ?? []));
  }

  const trigger = (
    <Button size="icon" className="size-8" aria-label={t('label')}>
      <Ellipsis />
    </Button>
  );
  return (
    <>
      <Menu trigger={trigger}>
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
