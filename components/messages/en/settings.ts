export const settings = {
  title: 'Settings',
  about: 'How the agent in profile {profile} uses its memory.',
  sections: { approval: 'Approval', limits: 'Limits', stores: 'What the agent can use', review: 'Background review' },
  rows: {
    memoryApproval: {
      label: 'Ask before writing memory',
      about: 'Writes wait in Pending. When this is off, edits from the background review may still wait there.',
    },
    skillsApproval: { label: 'Ask before writing skills', about: 'New and changed skills wait in Pending.' },
    memoryLimit: { label: 'MEMORY.md limit', about: 'In characters. All that the file holds goes into every prompt.' },
    userLimit: { label: 'USER.md limit', about: 'In characters. All that the file holds goes into every prompt.' },
    memoryEnabled: { label: 'Use MEMORY.md', about: 'The agent’s own notes. When off, the file is kept but not used.' },
    userEnabled: { label: 'Use USER.md', about: 'What it knows about you. When off, the file is kept but not used.' },
    toolsetDisabled: {
      label: 'Give the agent its memory tool',
      about: 'When off, the memory toolset is disabled and the agent cannot save anything.',
    },
    reviewEnabled: {
      label: 'Review in the background',
      about: 'One switch for both kinds of review, from Hermes 0.20.4 on.',
    },
    reviewMemoryEvery: {
      label: 'Messages between reviews of memory',
      about: 'Counts your messages in a chat. 0 means never.',
    },
    reviewSkillsEvery: {
      label: 'Steps between reviews of skills',
      about: 'Counts the agent’s rounds of tool calls in a chat. 0 means never.',
    },
    reviewNotices: {
      label: 'Say in the chat what it saved',
      about: 'In Telegram and other gateway chats. When off, the review still writes.',
    },
  },
  review: {
    about:
      'Every so often, after a reply, Hermes rereads the chat and saves to memory and skills by itself. Each review costs extra model calls.',
    asks: 'Its memory writes wait in Pending. Its skill writes wait only if you ask for that above.',
    stagesEdits:
      'Its edits and removals of memory wait in Pending. Unless you turn on approval above, it adds entries and changes skills unasked.',
    unasked:
      'Before Hermes 0.21.2 it can rewrite and remove entries unasked, even in a review of skills. Turn on approval above to see them first.',
    sameModel:
      'It runs on the chat’s own model. To choose another, set provider and model under auxiliary.background_review.',
    ownModel: 'It runs on {model}.',
    ignored: 'The installed Hermes ignores this switch. To stop its review, set both numbers below to 0.',
  },
  used: ' It holds {used, number} now.',
  source: { default: 'Hermes’s default', profile: 'Set in config.yaml', managed: 'Managed' },
  effect: { next_write: 'Takes effect at the next write', next_session: 'Takes effect in a new session' },
  saved: {
    next_write: 'Saved. It applies from the next write.',
    next_session: 'Saved. It applies to new sessions; send /new in open chats.',
  },
  save: 'Save',
  restored: 'The earlier config.yaml is back',
  badLimit: 'Enter a whole number from {min} to {max, number}.',
  belowUsed:
    'The file is {over, plural, one {# character} other {# characters}} over this limit. Nothing is cut, but the agent cannot add to it.',
  managed: 'This machine’s managed Hermes config sets this, and overrides the profile.',
  ambiguous: 'As this value is written in config.yaml, Hermes versions do not agree on what it means.',
  rewrite: 'Write it plainly',
  offFor: 'It is off for {platform}: the list platform_toolsets.{platform} leaves out memory.',
  turnOnFor: 'Turn it on for {platform}',
  broken: 'config.yaml cannot be read, so Hermes will start with its defaults and with approval off',
  duplicateKey:
    'Lines {firstLine} and {line} of config.yaml both set {key}. Older versions of Hermes take the last value. Newer ones refuse the file and start with approval off.',
  backups: {
    title: 'Earlier versions',
    about: 'A change touches only its own value in {path}, and the file as it was is kept.',
    none: 'memdesk has not changed this file.',
    more: 'Show more',
    beforeEdit: 'Before changing “{keys}”',
    betweenKeys: '”, “',
    beforeRestore: 'Before a restore',
    restore: 'Restore',
    erased: 'Erased',
    confirm: 'Restore this config.yaml?',
    differs: 'These settings would change. The present file is kept too.',
    same: 'No value would change; at most comments and layout. The present file is kept too.',
    changedSince: 'The file has changed again since. Restoring takes those later changes back as well.',
  },
};
