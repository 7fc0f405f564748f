import { expect, test } from 'vitest';
import { importInParts } from './import-in-parts';

test('a large file goes in parts, and bad lines keep their numbers', async () => {
  const sent = [];
  const shares = [];
  const send = async (content) => {
    sent.push(content);
    const lines = content.split('\n');
    const errors = lines.flatMap((text, index) =>
      text === 'bad' ? { line: index + 1, code: 'not_json', message: '' } : [],
    );
    return {
      added: lines.length - errors.length,
      extended: 0,
      unchanged: 0,
      messages: 0,
      failed: errors.length,
      errors,
    };
  };
  const report = await importInParts(['one', 'two', 'six', 'bad', '长'.repeat(4), 'ten'].join('\n'), send, {
    partBytes: 10,
    onProgress: (share) => shares.push(share),
  });
  expect(shares).toEqual([0, 0.25, 0.5, 0.75]);
  expect(sent).toEqual(['one\ntwo', 'six\nbad', 'ten']);
  expect(report).toMatchObject({ added: 4, failed: 2, errors: [{ line: 4 }, { line: 5, code: 'too_long' }] });
});

test('a cancelled import sends no further part', async () => {
  const cancelling = new AbortController();
  const sent = [];
  const send = async (content) => {
    sent.push(content);
    cancelling.abort();
    return { added: 1, extended: 0, unchanged: 0, inHermes: 0, messages: 1, failed: 0, errors: [] };
  };
  await importInParts('one\ntwo\nsix', send, { partBytes: 5, signal: cancelling.signal });
  expect(sent).toEqual(['one']);
});
