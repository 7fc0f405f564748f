import { expect, test } from 'vitest';
import { amendQuoted, correctEntry } from './amend';

test.each([
  [
    'The API runs Django 4 with PostgreSQL 16.',
    'Django 4',
    'The API runs Django 5.',
    'The API runs Django 5 with PostgreSQL 16.',
  ],
  [
    'User is allergic to peanuts and penicillin and shellfish.',
    'allergic to peanuts',
    'allergic to sesame',
    'User is allergic to sesame and penicillin and shellfish.',
  ],
  [
    'Pia lives in Graz, teaches maths, and has a dog.',
    'lives in Graz',
    'Pia lives in Linz.',
    'Pia lives in Linz, teaches maths, and has a dog.',
  ],
  [
    'Uses fish; the editor is Vim; no emoji.',
    'Vim',
    'The editor is Helix.',
    'Uses fish; the editor is Helix; no emoji.',
  ],
  [
    'Flat: rent is 900, due on the 5th, pets allowed.',
    '900',
    'Flat: rent is 950, due on the 5th.',
    'Flat: rent is 950, due on the 5th, pets allowed.',
  ],
  [
    'Takes 5 mg at night with water; GP is Okafor.',
    '5 mg',
    '10 mg at night',
    'Takes 10 mg at night with water; GP is Okafor.',
  ],
  ['Hosts:\n- elm\n- port 80\n- owner Ada', 'port 80', 'port 81', 'Hosts:\n- elm\n- port 81\n- owner Ada'],
  ['住在成都，喜欢爬山，不吃辣。', '成都', '住在重庆。', '住在重庆，喜欢爬山，不吃辣。'],
  ['The lift is broken; the code is 4471.', 'lift is broken', '', 'The code is 4471.'],
  ['Code 4471; the lift is broken; bins on Monday.', 'lift is broken', '', 'Code 4471; bins on Monday.'],
  ['Code 4471. The lift is broken. Bins on Monday.', 'lift', '', 'Code 4471. Bins on Monday.'],
  ['Allergic to peanuts, latex and walnuts.', 'peanuts', '', 'Allergic to latex and walnuts.'],
  ['Allergic to peanuts, latex and walnuts.', 'latex', '', 'Allergic to peanuts and walnuts.'],
  ['最近在戒咖啡，晕车严重。', '戒咖啡', '', '晕车严重。'],
  ['晕车严重，最近在戒咖啡。', '戒咖啡', '', '晕车严重。'],
])('in %j, only %j changes', (entry, quoted, content, expected) => {
  expect(amendQuoted(entry, quoted, content)).toBe(expected);
});

test('a correction takes the place of the clause that says otherwise', () => {
  const sentence = 'The wiki listens on port 8080, behind Caddy.';
  expect(correctEntry(`Likes tea. ${sentence}`, sentence, 'The wiki listens on port 8090.')).toBe(
    'Likes tea. The wiki listens on port 8090, behind Caddy.',
  );
});
