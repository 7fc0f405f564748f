import { CJK_RANGES } from '../text';

export const PROVIDER_NAMES = [
  'holographic',
  'honcho',
  'hindsight',
  'mem0',
  'supermemory',
  'openviking',
  'retaindb',
  'byterover',
] as const;
export type ProviderName = (typeof PROVIDER_NAMES)[number];

export const PROVIDER_TITLES: Record<ProviderName, string> = {
  holographic: 'Holographic',
  honcho: 'Honcho',
  hindsight: 'Hindsight',
  mem0: 'Mem0',
  supermemory: 'Supermemory',
  openviking: 'OpenViking',
  retaindb: 'RetainDB',
  byterover: 'ByteRover',
};

/** Needs no account and no Hermes, so it serves a profile that has neither. */
export const EMBEDDED_PROVIDER = 'holographic' satisfies ProviderName;

export const PROVIDER_OPERATIONS = ['health', 'list', 'search', 'store', 'delete', 'recall'] as const;

export const SETTING_NAMES = [
  'key',
  'endpoint',
  'file',
  'program',
  'mode',
  'api',
  'account',
  'workspace',
  'project',
  'bank',
  'namespace',
  'user',
  'agent',
] as const;
export type SettingName = (typeof SETTING_NAMES)[number];

/** What a provider does differently from what one would expect. The page has its own words for each. */
export const PROVIDER_NOTES = {
  rewrites: 'It rewrites what it is given with a language model, so what it lists can differ from what was stored.',
  stores_later: 'It stores in the background, so a new memory can take a while to appear.',
  delete_invalidates: 'Deleting marks a fact as invalid. Observations are derived, and cannot be deleted.',
  lists_documents: 'The list shows stored documents, and search shows the memories drawn from them.',
  in_process: 'In "oss" mode it runs inside Hermes and has no API, so only its settings can be shown.',
  gateway_users: "Chats that come through a gateway can be filed under each user's own id.",
  embedded_port: 'An embedded daemon runs only while Hermes needs it. Start a chat if it does not answer.',
  keyword_only: 'A fact added here has no vector or entity links. Hermes finds it by keyword only.',
  chinese_substrings: "memdesk also matches parts of Chinese sentences, which Hermes's own recall can miss.",
  chinese_as_one: "Hermes's plugin takes all memories that are wholly in Chinese for one, and recalls only the first.",
} as const;
export type ProviderNote = keyof typeof PROVIDER_NOTES;

export const MAX_PROVIDER_TEXT_CHARS = 500_000;
export const MAX_PROVIDER_QUERY_CHARS = 5000;

export function isProviderName(name: unknown): name is ProviderName {
  return PROVIDER_NAMES.some((known) => known === name);
}

/** These two are cloud services, and have met only stand-ins written from their API descriptions. */
export function isTestedLive(name: ProviderName): boolean {
  return name !== 'supermemory' && name !== 'retaindb';
}

const UNSPACED = new RegExp(`[${CJK_RANGES}]`, 'u');

/** Holographic's index cannot tell the words of such a text apart. */
export function hasUnspacedText(text: string): boolean {
  return UNSPACED.test(text);
}
