import fc from 'fast-check';
import { expect, test } from 'vitest';
import { draftSkill, proposeSkills } from './skills';

test('a blocked entry joins no proposal', () => {
  expect(proposeSkills(['The keys are in ~/.ssh/authorized_keys.'], [])).toEqual([]);
});

test('procedures and locations are proposed as skills, and standing rules are not', () => {
  const proposals = proposeSkills(
    [
      'To renew the certificate:\n1. Stop the proxy.\n2. Run certbot.\n3. Start the proxy.',
      '发布流程：先打标签，然后构建镜像，最后通知团队。',
      'Scans are kept in ~/papers/scans.',
      'The archive is in /srv/archive; never prune it.',
      'Before a refund, get approval: 1) draft it 2) send the link 3) wait.',
      '绝不删除原片，除非：1）校验一致；2）已有冷备；3）本人同意。',
      'Drinks tea at 4.30 and 6.15.',
    ],
    ['renew-certificate'],
  );
  expect(proposals.map(({ reason, name, description }) => [reason, name, description])).toEqual([
    ['procedure', 'renew-certificate-2', 'Use when you need to renew the certificate.'],
    ['location', 'scans', 'Use when working with Scans.'],
    ['procedure', 'procedure', '涉及“发布流程”时使用。'],
  ]);
});

test('any entry gets a name and a description that Hermes accepts', () => {
  fc.assert(
    fc.property(fc.string({ unit: 'grapheme', minLength: 1, maxLength: 200 }), (entry) => {
      const { name, description } = draftSkill(entry, []);
      expect(name).toMatch(/^[a-z0-9][a-z0-9._-]{0,63}$/);
      expect([...description].length).toBeLessThanOrEqual(60);
    }),
  );
});
