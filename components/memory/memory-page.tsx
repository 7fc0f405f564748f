'use client';

import { useQuery } from '@tanstack/react-query';
import { useTranslations } from 'next-intl';
import { isTarget, STORES, TARGETS, type Target } from '@/server/rules/targets';
import { trpc } from '../lib/api';
import { problemOf, useSteadyError } from '../lib/problems';
import { useProfile, useProfiles } from '../lib/profile';
import { useUrlChoice } from '../lib/url-state';
import { FEATURES } from '../shell/features';
import { Choices } from '../ui/fields';
import { Loaded } from '../ui/notice';
import { Page } from '../ui/page';
import { useHasDraft } from './draft-store';
import { Editor } from './editor';
import { HistoryList } from './history/history-list';
import { RepairNotice } from './repair';
import { StoreMenu } from './store-menu';

const VIEWS = ['entries', 'prompt', 'history'] as const;

export function MemoryPage() {
  const t = useTranslations('memory');
  const others = FEATURES.flatMap(({ files }) => files ?? []);
  const [file, setFile] = useUrlChoice('target', [...TARGETS, ...others.map(({ name }) => name)]);
  const [view, setView] = useUrlChoice('view', VIEWS);

  const files = [
    ...TARGETS.map((value) => ({ value, label: <FileLabel target={value} /> })),
    ...others.map(({ name }) => ({ value: name, label: t(`others.${name}.label`) })),
  ];
  const actions = (
    <>
      <Choices label={t('file')} value={file} onValue={setFile} options={files} />
      {isTarget(file) && <StoreMenu target={file} />}
    </>
  );
  if (!isTarget(file)) {
    return (
      <Page title={t('title')} description={t(`others.${file}.about`)} actions={actions}>
        {others.map(({ name, Content }) => name === file && <Content key={name} />)}
      </Page>
    );
  }
  const views = VIEWS.map((value) => ({ value, label: t(`views.${value}`) }));
  return (
    <Page title={t('title')} description={t(`about.${file}`)} actions={actions}>
      <Choices look="tabs" label={t('view')} value={view} onValue={setView} options={views} />
      {view === 'prompt' && FEATURES.map(({ PromptSummary }, index) => PromptSummary && <PromptSummary key={index} />)}
      {view === 'history' ? <HistoryList target={file} /> : <Store key={file} target={file} view={view} />}
    </Page>
  );
}

function Store({ target, view }: { target: Target; view: 'entries' | 'prompt' }) {
  const store = useQuery(trpc.memory.read.queryOptions({ profile: useProfile(), target }));
  const problem = problemOf(useSteadyError(store));
  if (problem?.code === 'read_failed') {
    return <RepairNotice target={target} kind="convert" encoding={String(problem.details.encoding)} />;
  }
  return <Loaded query={store}>{(data) => <Editor target={target} store={data} view={view} />}</Loaded>;
}

/** A dot keeps a draft in mind while the other file, or History, is open. */
function FileLabel({ target }: { target: Target }) {
  const t = useTranslations('memory.save');
  const hasDraft = useHasDraft(useProfiles().current.path, target);
  return (
    <span className="relative">
      {STORES[target].fileName}
      {hasDraft && (
        <span
          role="img"
          aria-label={t('hasDraft')}
          title={t('hasDraft')}
          className="absolute top-0 -right-2 size-1.5 rounded-full bg-accent"
        />
      )}
    </span>
  );
}
