'use client';

import { useTranslations } from 'next-intl';
import { useUrlChoice } from '../lib/url-state';
import { Choices } from '../ui/fields';
import { Page } from '../ui/page';
import { ConfigView } from './config-view';
import { PointsView } from './points-view';
import { UninstallView } from './uninstall-view';
import { UpdateView } from './update-view';

const VIEWS = ['update', 'points', 'config', 'uninstall'] as const;
const CONTENT = { update: UpdateView, points: PointsView, config: ConfigView, uninstall: UninstallView };

export function UpdatePage() {
  const t = useTranslations('update');
  const [view, setView] = useUrlChoice('view', VIEWS);
  const Content = CONTENT[view];
  return (
    <Page title={t('title')} description={t('about')}>
      <Choices
        look="tabs"
        label={t('views.label')}
        value={view}
        onValue={setView}
        options={VIEWS.map((value) => ({ value, label: t(`views.${value}`) }))}
      />
      <Content />
    </Page>
  );
}
