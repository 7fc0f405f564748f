import fc from 'fast-check';
import { expect, test } from 'vitest';
import { indexByKeys, parse, shareIn } from './fact';

const PIECES = ['port', '8080', 'uses', 'the', 'Redis', '~/src/app', 'not', '服务', '器', '端口', '的', '周一', '。'];
const text = fc.array(fc.constantFrom(...PIECES), { maxLength: 8 }).map((pieces) => parse(pieces.join(' ')));

test('the index finds the same texts as comparing with each', () => {
  fc.assert(
    fc.property(fc.array(text), text, fc.constantFrom(0.3, 0.6, 1), (texts, source, share) => {
      expect(indexByKeys(texts)(source, share)).toEqual(texts.filter((each) => shareIn(each, source) >= share));
    }),
  );
});
