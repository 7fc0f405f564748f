import { useQuery } from '@tanstack/react-query';
import { useTranslations } from 'next-intl';
import { trpc, useAction } from '../lib/api';
import type { PageFeature } from '../shell/feature';
import { Button } from '../ui/button';
import { ErrorNotice } from '../ui/notice';
import { Card } from '../ui/page';
import { LoadedSection, Note } from '../ui/rows';
import { CodeBlock } from '../ui/text';

export const serviceFeature: PageFeature = { SettingsSection: ServiceSettings };

function ServiceSettings() {
  const t = useTranslations('service');
  const query = useQuery(trpc.service.status.queryOptions());
  const isDemo = useQuery(trpc.home.read.queryOptions()).data?.demo;
  const install = useAction(trpc.service.install, { inlineError: true });
  const uninstall = useAction(trpc.service.uninstall);
  if (isDemo) return null;
  return (
    <LoadedSection title={t('title')} description={t('about')} query={query}>
      {({ state, installed, isSelf, path, logs, lingerCommand }) => (
        <Card className="flex flex-col gap-3 px-4 py-3">
          <div className="flex flex-wrap items-center gap-x-4 gap-y-2">
            <div className="min-w-0 flex-1 basis-56">
              <p role="status" className="font-medium">
                {t(`states.${state}`)}
              </p>
              {installed && <p className="font-mono text-xs wrap-anywhere text-muted">{path}</p>}
            </div>
            {(state === 'not_installed' || state === 'stopped') && (
              <Button size="sm" busy={install.isPending} onClick={() => install.mutate()}>
                {t(installed ? 'reinstall' : 'install')}
              </Button>
            )}
            {installed && !isSelf && (
              <Button size="sm" busy={uninstall.isPending} onClick={() => uninstall.mutate()}>
                {t('uninstall')}
              </Button>
            )}
          </div>
          <ErrorNotice error={install.error} />
          {state === 'stopped' && logs && <Command about={t('logs')} command={logs} />}
          {lingerCommand && <Command about={t('linger')} command={lingerCommand} />}
          {isSelf && <Command about={t('self')} command="memdesk service uninstall" />}
        </Card>
      )}
    </LoadedSection>
  );
}

function Command({ about, command }: { about: string; command: string }) {
  return (
    <div className="flex flex-col gap-1">
      <Note>{about}</Note>
      <CodeBlock text={command} />
    </div>
  );
}
