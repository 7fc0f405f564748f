import { createTranslator } from 'next-intl';
import { expect, it } from 'vitest';
import { CHINESE_ERRORS, MESSAGES } from '.';

function flatten(messages, prefix = '') {
  return Object.entries(messages).flatMap(([key, value]) =>
    typeof value === 'string' ? [[prefix + key, value]] : flatten(value, `${prefix}${key}.`),
  );
}

const namesIn = (message) => [
  ...new Set(Array.from(message.matchAll(/(?<!(?:one|other|=\d) )\{(\w+)\s*[,}]/g), ([, name]) => name)),
];
const english = Object.fromEntries(flatten(MESSAGES.en));

it.each([
  ['en', MESSAGES.en],
  ['zh', MESSAGES.zh],
  ['zh', CHINESE_ERRORS],
])('has only well-formed messages in %s', (locale, messages) => {
  const malformed = [];
  const translate = createTranslator({
    locale,
    messages,
    onError: (error) => error.code === 'INVALID_MESSAGE' && malformed.push(error.message),
  });
  for (const [key] of flatten(messages)) translate(key, {});
  expect(malformed).toEqual([]);
});

it('uses in Chinese no value that the English message does not get', () => {
  const strays = flatten(MESSAGES.zh).filter(([key, message]) =>
    namesIn(message).some((name) => !english[key].includes(`{${name}`)),
  );
  expect(strays).toEqual([]);
});

it('says every error in Chinese', () => {
  expect(Object.entries(CHINESE_ERRORS).filter(([, message]) => !/\p{Script=Han}/u.test(message))).toEqual([]);
});
