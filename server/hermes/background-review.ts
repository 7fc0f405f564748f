import { SETTINGS } from '@/server/rules/settings/keys';
import type { Config } from './config';
import { asFlag, asWholeNumber } from './memory-settings';

/** When Hermes forks itself after a reply to save what it has learnt, as the config has it. */
export function readReviewSettings(config: Config) {
  const every = (name: 'reviewMemoryEvery' | 'reviewSkillsEvery') => {
    const written = config.get(SETTINGS[name].key);
    return Number(written) < 0 ? 0 : (asWholeNumber(written) ?? SETTINGS[name].default);
  };
  const notices = config.get(SETTINGS.reviewNotices.key);
  return {
    reviewEnabled: asFlag(config.get(SETTINGS.reviewEnabled.key), true),
    reviewMemoryEvery: every('reviewMemoryEvery'),
    reviewSkillsEvery: every('reviewSkillsEvery'),
    reviewNotices: notices !== false && !(typeof notices === 'string' && /^off$/i.test(notices)),
  };
}

/** Undefined while the review runs on the chat's own model, as it does unless both a provider and a model are named. */
export function readReviewModel(config: Config): string | undefined {
  const [provider, model] = ['provider', 'model'].map((key) => {
    const value = config.get(`auxiliary.background_review.${key}`);
    return typeof value === 'string' ? value.trim() : '';
  });
  return provider && provider !== 'auto' && model ? `${model} (${provider})` : undefined;
}
