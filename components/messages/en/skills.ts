export const skills = {
  diff: {
    added: 'New',
    changed: 'Changed',
    removed: 'Removed',
    noLines: 'No line differs: the file is empty, or only its line endings changed.',
    notText: 'It is not text, or too large to show.',
    more: 'Show {count, plural, one {# more line} other {# more lines}}',
  },
  editor: {
    changed: 'The file has changed since you began',
    changedAbout: 'Your text is kept. Below is what saving it would do to the file as it is now.',
    keepMine: 'Go on with my text',
  },
  history: {
    filter: 'Skill',
    all: 'All skills',
    empty: 'No changes yet',
    about: {
      skills: 'From now on, each change to your own or the agent’s skills shows here, and can be undone.',
      soul: 'From now on, each change to SOUL.md shows here, and can be undone.',
    },
    force: 'Put the earlier file back whole',
  },
  soul: {
    text: 'Text',
    save: 'Save',
    saved: 'Saved. It applies to new chats; send /new in open ones.',
    discard: 'Discard',
    discarded: 'Your edit was discarded',
    undo: 'Undo',
    chars: '{count, plural, one {# character} other {# characters}}',
    notUtf8: 'This file is not UTF-8, so Hermes ignores it. This is its likeliest reading; saving converts it.',
    blocked: 'Hermes’s threat scan may leave this whole file out of the prompt ({rules}). Reword that passage.',
    long: 'Past {limit, number} characters, Hermes may cut out the middle.',
  },
  prompt: {
    title: 'About {tokens, number} tokens in every request',
    about: 'Tokens are a rough guess. Hermes’s own instructions and tools come on top.',
    parts: 'Parts of the prompt',
    names: {
      soul: 'SOUL.md',
      skills: 'Index of {count, plural, one {# skill} other {# skills}}',
      memory: 'MEMORY.md',
      user: 'USER.md',
    },
    notes: { off: 'Off', unreadable: 'Unreadable', blocked: 'Blocked', long: 'May be cut' },
    cost: '{chars, number} chars · ≈{tokens, number} tokens',
    shown: {
      soul: 'This opens the system prompt of a new chat.',
      skills:
        'The model sees this index, and opens a skill when it needs one. A chat may omit those that depend on its tools.',
    },
    empty: { soul: 'None of SOUL.md reaches the model.', skills: 'The model is offered no skills.' },
  },
};
