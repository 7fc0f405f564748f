'use client';

import { useQuery } from '@tanstack/react-query';
import { useTranslations } from 'next-intl';
import { hasChange } from '@/server/rules/release';
import type { SettingName } from '@/server/rules/settings/keys';
import { trpc, useRelease } from '../lib/api';
import { useProfile } from '../lib/profile';
import { FeatureSettings } from '../shell/feature-settings';
import { Loaded, Notice } from '../ui/notice';
import { CardList, Page, Section } from '../ui/page';
import { BrokenConfigNotice } from './broken-config-notice';
import { ConfigBackups } from './config-backups';
import { SettingRow, type Setting } from './setting-row';

const SECTIONS = [
  ['approval', ['memoryApproval', 'skillsApproval']],
  ['limits', ['memoryLimit', 'userLimit']],
  ['stores', ['memoryEnabled', 'userEnabled', 'toolsetDisabled']],
  ['review', ['reviewEnabled', 'reviewMemoryEvery', 'reviewSkillsEvery', 'reviewNotices']],
] as const satisfies [string, SettingName[]][];

export function SettingsPage() {
  const t = useTranslations('settings');
  const profile = useProfile();
  const query = useQuery(trpc.settings.read.queryOptions({ profile }));
  return (
    <Page title={t('title')} description={t('about', { profile })}>
      <Loaded query={query}>
        {({ settings, used, problem, editable, duplicateKeys, toolsetOffFor, reviewModel, path }) => (
          <>
            {problem && <BrokenConfigNotice problem={problem} unparsed={!editable} />}
            {duplicateKeys.map((duplicate, index) => (
              <Notice key={index} tone="warning">
                {t('duplicateKey', duplicate)}
              </Notice>
            ))}
            {SECTIONS.map(([section, names]) => (
              <Section
                key={section}
                title={t(`sections.${section}`)}
                description={section === 'review' && <ReviewAbout model={reviewModel} settings={settings} />}
              >
                <CardList>
                  {names
                    .flatMap((name) => settings.find((setting) => setting.name === name) ?? [])
                    .map((setting) => (
                      <SettingRow
                        key={setting.name}
                        setting={setting}
                        used={section !== 'limits' ? undefined : setting.name === 'userLimit' ? used.user : used.memory}
                        editable={editable}
                        offFor={setting.name === 'toolsetDisabled' ? toolsetOffFor : []}
                      />
                    ))}
                </CardList>
              </Section>
            ))}
            <ConfigBackups path={path} />
          </>
        )}
      </Loaded>
      <FeatureSettings />
    </Page>
  );
}

/** What the background review may do in the installed release, and on which model. */
function ReviewAbout({ model, settings }: { model?: string; settings: Setting[] }) {
  const t = useTranslations('settings.review');
  const asksFirst = settings.some(({ name, value }) => name === 'memoryApproval' && value);
  const stagesEdits = hasChange(useRelease(), 'reviewStagesEdits');
  return (
    <div className="flex flex-col gap-1">
      <p>{t('about')}</p>
      <p>{t(asksFirst ? 'asks' : stagesEdits ? 'stagesEdits' : 'unasked')}</p>
      <p>{model ? t('ownModel', { model }) : t('sameModel')}</p>
    </div>
  );
}
