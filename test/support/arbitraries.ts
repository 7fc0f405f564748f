import fc from 'fast-check';

const from = (units, maxLength) => fc.string({ unit: fc.constantFrom(...units), maxLength, size: 'max' });
const WORDS = ['a', 'b', 'port', '00', '茶', '端口', '🍵', '𠮷', 'e\u0301', '$&', '.', ' ', '\n'];

/** Text that is dense in everything that a memory file's parser cares about. */
export const fileText = from(
  [...WORDS, '§', '\n§\n', '\r\n§\r\n', '\r', '\ufeff', '\x1c', '\x85', '\u3000', '\t', '\n\n', '## '],
  40,
);

export const entryText = from(WORDS, 8)
  .map((text) => text.trim())
  .filter(Boolean);
export const entryList = fc.uniqueArray(entryText, { maxLength: 8 });

export const operation = fc.record({
  action: fc.constantFrom('add', 'add', 'patch', 'replace', 'remove'),
  content: fc.oneof(entryText, entryText, fileText),
  old_text: from(WORDS, 2),
});
