import { groupDigits } from '../text';

/** What the doctor says, in English. The page's catalogue takes these as they are, so they are in its syntax. */
export const FINDINGS = {
  unknown: 'Unknown: {reason}',
  not_applicable: 'Does not apply, since no entry holds it.',
  settings_on: 'Memory is on.',
  settings_store_off: '{file} is turned off, so the agent does not read it.',
  settings_toolset_off: 'The memory toolset is disabled, so the agent cannot save anything.',
  settings_both_off: '{file} is turned off and the memory toolset is disabled.',
  settings_platform_off: 'The toolsets for {platforms} leave out memory, so the agent cannot save anything there.',
  cron_jobs:
    'Before Hermes 0.20.6, scheduled jobs neither read nor save memory, and this profile has {count, number}. Put what a job must know in its prompt, a skill or SOUL.md.',
  cron_run:
    'It came up in a scheduled run. Before Hermes 0.20.6, those cannot save to memory, whatever the model says.',
  memory_found: '{file} holds it.',
  memory_near: 'No entry holds it, and {count, plural, one {one says} other {# say}} otherwise.',
  memory_unsure: 'An entry in {file} may hold it, in other words.',
  memory_answered: 'The model saved an entry in {file} in the turn where this was said. It may be this fact.',
  memory_none: 'No entry in MEMORY.md or USER.md was found to hold it.',
  scan_clear: 'The entry passes the threat scan.',
  scan_blocked: 'The entry trips the threat scan ({rules}), so the model gets a placeholder instead.',
  chats_none: 'No open chat detected.',
  chats_current: 'Every open chat has it in its prompt, or saved it itself.',
  chats_stale: '{count, plural, one {One open chat lacks} other {# open chats lack}} it in the stored prompt.',
  chats_still_have:
    '{count, plural, one {One open chat still has} other {# open chats still have}} it, though no entry does.',
  chats_unknown: 'Unknown: {count, plural, one {one open chat has} other {# open chats have}} no stored prompt.',
  queue_found: '{count, plural, one {One pending write holds} other {# pending writes hold}} it.',
  queue_none: 'No pending write holds it.',
  skills_found: 'The skill {name} holds it.',
  skills_none: 'No skill holds it.',
  provider_absent: 'No memory provider is active.',
  provider_not_asked: 'The provider {name} was not asked.',
  provider_found: 'The provider {name} holds it.',
  provider_none: 'The provider {name} did not return it.',
  profiles_found: 'The profile {name} holds it.',
  profiles_none: 'No other profile holds it.',
  rejections_rejected: 'It was staged, and then rejected.',
  rejections_gone: 'It was staged, and has left the queue without being saved.',
  rejections_none: 'No rejected write holds it.',
  history_owner: 'It was saved, and later changed or removed in memdesk.',
  history_outside: 'It was saved, and later changed or removed by an agent or an editor.',
  history_transcript: 'A conversation shows it saved, and it is gone.',
  history_none: 'No entry that has gone held it.',
  calls_refused: 'The model tried to save it and got an error: {error}',
  calls_declined: 'The model tried to save it, and that was declined, or the prompt timed out.',
  calls_no_result: 'The model called the memory tool for it, and no result was recorded.',
  calls_saved: 'The model called the memory tool for it.',
  calls_none: 'The model never called the memory tool for it.',
  claims_found: 'The assistant said that it had saved it, and made no such call.',
  claims_none: 'No empty promise to remember it.',
  requests_unanswered: 'You asked for it to be remembered, and the model neither saved it nor said so.',
  requests_found: 'You asked for it to be remembered.',
  requests_none: 'No request to remember it.',
  env_found: '.env has the variable {name}, but .env is not memory.',
  env_none: 'No variable in .env is named for it.',
  mentions_found: 'It came up in {count, plural, one {one conversation} other {# conversations}}.',
  mentions_none: 'No conversation mentions it.',
  no_conversations: 'Unknown: this profile has no state.db, so there are no conversations to read.',
  still_indexing: 'Unknown: conversations are still being indexed.',
  config_ok: 'config.yaml can be read, and memory is on.',
  config_broken: 'Hermes would start with its defaults, and so with approval off. {reason}',
  config_duplicate_key:
    'config.yaml has {key} twice, on lines {firstLine} and {line}. Older versions of Hermes ignore the first; newer ones refuse the file. Merge the two.',
  config_damaged: '{key} is {now} in config.yaml, but was {was} until an earlier memdesk misread it in a migration.',
  config_nan:
    '{key} is .nan (not a number) in config.yaml, and no backup shows what it was. Set it in an editor, or delete it to get the default.',
  files_ok: 'Both memory files can be read.',
  files_broken: '{reason}',
  usage_ok: '{file} is {percent}% full ({used, number} of {limit, number}).',
  usage_high: '{file} is {percent}% full ({used, number} of {limit, number}). New facts may soon be refused.',
  usage_over: '{file} is over its limit ({used, number} of {limit, number}). Hermes refuses every addition.',
  blocked_none: 'No entry trips the threat scan.',
  blocked_found: '{count, plural, one {One entry is} other {# entries are}} hidden from the model by the threat scan.',
  queue_empty: 'Nothing waits for approval.',
  queue_fresh: '{count, plural, one {One write waits} other {# writes wait}} for approval.',
  queue_old: '{count, plural, one {One write waits} other {# writes wait}} for approval, the oldest for {days} days.',
  chats_fresh: 'Every open chat has the current memory.',
  chats_behind: '{count, plural, one {One open chat lacks} other {# open chats lack}} entries that were saved later.',
  chats_outdated:
    '{count, plural, one {One open chat still has} other {# open chats still have}} entries that were deleted or changed.',
  writers_none: 'Two agents on one profile: none detected.',
  writers_shared_gateway: 'One gateway serves several profiles, which is fine. No second agent detected.',
  writers_several: 'Several agents use this profile: {names}. They fill one budget and can undo each other’s notes.',
} as const;

export const VERDICT_SUMMARIES = {
  disabled: 'Memory is turned off, so the agent cannot use it.',
  blocked: 'It is saved, but the threat scan of Hermes hides it from the model.',
  stale_snapshot: 'It is saved, but an open chat began before that and has not seen it.',
  saved: 'It is in the memory of this profile.',
  staged: 'It is waiting for your approval, and is not saved until then.',
  contradicted: 'An entry seems to say otherwise, and the agent goes by its entries.',
  moved: 'It is kept outside memory, where the agent has to look it up.',
  other_profile: 'Another profile has it. Profiles do not share memory.',
  rejected: 'It was proposed, and then rejected or dropped from the queue.',
  removed: 'It was saved once, and is gone.',
  refused: 'The model tried to save it, and the memory tool refused.',
  declined: 'The model tried to save it, and that was declined, or the prompt timed out. Hermes records both alike.',
  no_result: 'The model called the memory tool, but no result was recorded, and it is not in memory.',
  claimed_not_saved: 'The assistant said that it had saved it, but never called the memory tool for it.',
  asked_not_saved: 'You asked, but the model neither saved it nor said so.',
  only_in_env: 'A variable in .env is named for it, but the model does not see .env.',
  unsure: 'An entry may hold it. Read it to be sure.',
  only_mentioned: 'It was said in passing, and nobody asked for it to be saved.',
  not_found: 'It was not found in any memory file, queue, skill or conversation.',
} as const;

export type FindingCode = keyof typeof FINDINGS;
export type Values = Record<string, string | number>;

const PLACEHOLDER = /\{(\w+)(?:, number|, plural, one \{([^}]*)\} other \{([^}]*)\})?\}/g;

export function sayFinding(code: FindingCode, values: Values): string {
  return FINDINGS[code].replace(PLACEHOLDER, (_whole, name: string, one?: string, other?: string) => {
    const value = values[name] ?? '';
    const shown = typeof value === 'number' ? groupDigits(value) : value;
    return (value === 1 ? one : other)?.replace('#', shown) ?? shown;
  });
}
