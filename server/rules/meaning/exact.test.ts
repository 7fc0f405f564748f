import { expect, test } from 'vitest';
import { checkExactly } from './exact';

const TEXTS = [
  '林小满，住在苏州，开店九年。',
  '老周管后厨。',
  'The wiki is on port 8090.',
  "User's son plays the cello.",
  'Lives in York. Clerk Ivo books trips. Fluent French.',
  'IPv6 off everywhere.',
];

test.each([
  [0, '林小满是苏州人', 'holds'],
  [0, '老周是苏州人', 'neither'],
  [2, 'The wiki is on port 8091', 'unsure'],
  [4, 'Ivo speaks French', 'neither'],
  [5, 'The cluster has IPv6 enabled', 'unsure'],
  [3, 'I play the cello', 'neither'],
])('when a model says that text %i holds "%s", the answer is %s', (at, statement, relation) => {
  const judgement = { text: TEXTS[at], clause: TEXTS[at], relation: 'holds', closeness: 1 };
  expect(checkExactly(judgement, { statement, texts: TEXTS }).relation).toBe(relation);
});
