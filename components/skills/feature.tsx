import { useTranslations } from 'next-intl';
import type { ReactNode } from 'react';
import { useUrlChoice } from '../lib/url-state';
import type { PageFeature } from '../shell/feature';
import { Choices } from '../ui/fields';
import { PromptSummary } from './prompt-summary';
import { SkillHistory } from './skill-history';
import { SoulEditor } from './soul-editor';

type View = 'text' | 'prompt' | 'history';

export const skillsFeature: PageFeature = {
  files: [
    { name: 'soul', Content: () => <Views of="soul" views={['text', 'prompt', 'history']} /> },
    { name: 'skills', Content: () => <Views of="skills" views={['history', 'prompt']} /> },
  ],
  PromptSummary,
};

function Views({ of, views }: { of: 'soul' | 'skills'; views: [View, ...View[]] }) {
  const t = useTranslations();
  const [view, setView] = useUrlChoice('view', views);
  const contents: Record<View, ReactNode> = {
    text: <SoulEditor />,
    prompt: <PromptSummary show={of} />,
    history: <SkillHistory of={of} />,
  };
  const options = views.map((value) => ({
    value,
    label: t(value === 'text' ? 'skills.soul.text' : `memory.views.${value}`),
  }));
  return (
    <>
      <Choices look="tabs" label={t('memory.view')} value={view} onValue={setView} options={options} />
      {contents[view]}
    </>
  );
}
