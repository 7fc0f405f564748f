import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { stringify } from 'yaml';
import { parseConfigText } from '@/server/hermes/config';
import { diffConfigFile, showOptionValue } from '@/server/hermes/updater/config-diff';
import { assertNoMarker } from '@/server/hermes/updater/marker';
import { stepOfLine } from '@/server/hermes/updater/own-updater';
import { tidyMigration } from '@/server/hermes/updater/tidy-migration';
import { parseOptionValue } from '@/server/rules/install/config-options';
import { isSecretName, maskSecrets } from '@/server/rules/mask-secrets';
import { rewriteDeeply } from '@/server/rules/rewrite-text';
import { isBranchName } from '@/server/rules/install/update';
import { inspectProcess } from '@/server/system/process-info';
import { testHome } from '../support/home';

test('every branch name that we accept, git accepts, and none looks like an option', () => {
  const pieces = fc.constantFrom(
    'a',
    'fix',
    '分支',
    '-',
    '+',
    '/',
    '.',
    '.lock',
    '@',
    '{',
    ':',
    ' ',
    '*',
    '\\',
    '\n',
    'HEAD',
  );
  const names = fc.array(pieces, { minLength: 1, maxLength: 4 }).map((parts) => parts.join(''));
  fc.assert(
    fc.property(
      names,
      (name) =>
        !isBranchName(name) ||
        (!name.startsWith('-') && spawnSync('git', ['check-ref-format', `refs/heads/${name}`]).status === 0),
    ),
  );
  expect(['main', 'release/0.21', 'fix/记忆'].every(isBranchName)).toBe(true);
});

test('no secret reaches a diff, wherever the config keeps it', () => {
  const places = [
    (secret) => stringify({ model: { api_key: secret } }),
    (secret) => stringify({ botToken: `first line\n${secret}\n` }),
    (secret) => stringify({ mcp_servers: { notes: { env: { ANYTHING: secret } } } }),
    (secret) => stringify({ mcp_servers: { notes: { args: ['--login', secret] } } }),
    (secret) => stringify({ custom_providers: [{ name: 'mine', headers: { 'X-Own': secret } }] }),
    (secret) => stringify({ proxy: `http://me:${secret}@localhost:8080` }),
    (secret) => `\ufeff# password: ${secret}\r\nbroken: [\r\n`,
    (secret) => `model: {name: small, token: "${secret}"}\n`,
  ];
  fc.assert(
    fc.property(fc.stringMatching(/^zq[A-Za-z0-9]{4,30}$/), fc.constantFrom(...places), (secret, place) => {
      const shown = [
        diffConfigFile('config.yaml', 'a: 1\n', place(secret), []),
        diffConfigFile('.env', `NAME=${secret}\n# was ${secret}\nPEM="x\n${secret}=\n"\n`, '', []),
        showOptionValue(['model', 'api_key'], secret, []),
        showOptionValue(['servers'], [{ env: { ANY: secret } }], []),
      ];
      expect(JSON.stringify(shown)).not.toContain(secret);
    }),
  );
  expect(diffConfigFile('config.yaml', 'max_tokens: 1\n', 'max_tokens: 2', []).map(({ text }) => text)).toEqual([
    'max_tokens: 1',
    'max_tokens: 2',
  ]);
  expect(['max_tokens', 'GITHUB_TOKEN_2', 'apiKey', 'keyboard'].map(isSecretName)).toEqual([false, true, true, false]);
  expect(maskSecrets('Basic authentication failed: token expired')).toBe('Basic authentication failed: token expired');
});

test("putting comments back never changes what a migration's result means", () => {
  const name = fc.constantFrom('a', 'b', 'c', 'on', '名');
  const scalar = fc.oneof(
    fc.integer(),
    fc.boolean(),
    fc.constantFrom(null, 'no', 'text', '', '010'),
    fc.array(fc.integer(), { maxLength: 2 }),
  );
  const plain = (data) => JSON.parse(JSON.stringify(data));
  const config = fc.dictionary(name, fc.oneof(scalar, fc.dictionary(name, scalar))).map(plain);
  fc.assert(
    fc.property(config, config, (before, after) => {
      const { text, lostComments } = tidyMigration(
        `# note\n\n${stringify(before, { version: '1.1' })}`,
        JSON.stringify(after),
        {},
      );
      expect(lostComments).toBe(true);
      if (text !== undefined) expect([text.includes('# note'), parseConfigText(text, '')]).toEqual([true, after]);
    }),
  );
});

test('a text is rewritten however deeply JSON has escaped it, and other text is left byte for byte', () => {
  fc.assert(
    fc.property(fc.string({ unit: 'binary' }), fc.integer({ min: 0, max: 3 }), (noise, depth) => {
      const wrap = (text) => Array.from({ length: depth }).reduce((inner) => JSON.stringify({ inner }), text);
      const erase = (text) => text.replaceAll('my "key"\n', 'X');
      expect(rewriteDeeply(wrap('it is my "key"\n.'), erase)).toBe(wrap('it is X.'));
      expect(rewriteDeeply(wrap(noise), erase)).toBe(wrap(noise));
    }),
  );
});

test("a typed value takes its default's type", () => {
  const cases = [
    ['on', false, true],
    ['maybe', false],
    ['1.5', 0, 1.5],
    ['1e3', 0],
    ['007', '', '007'],
    ['["a"]', [], ['a']],
    ['a', []],
    ['5', null, 5],
  ];
  for (const [typed, fallback, value] of cases) expect(parseOptionValue(typed, fallback)).toEqual(value);
});

test("the updater's log moves from step to step, and never back", () => {
  const log = [
    '→ Fetching updates...',
    '→ Updating Python dependencies...',
    '→ Checking configuration for new options...',
    '  → hermes-gateway: draining (up to 75s)...',
    '→ Installing dependencies',
  ];
  let step = 'code';
  expect(log.map((line) => (step = stepOfLine(line, step)))).toEqual([
    'code',
    'dependencies',
    'config',
    'restart',
    'restart',
  ]);
});

test("Hermes's marker counts while its process lives, in either generation's form", () => {
  const { ctx, write, at } = testHome({ 'profiles/work/config.yaml': '' });
  const isHeld = (text, name = '.hermes-update-in-progress') => {
    write(name, text);
    try {
      assertNoMarker(ctx.home, new Date());
      return false;
    } catch ({ code }) {
      return code === 'update_running' || code;
    } finally {
      fs.rmSync(at(name));
    }
  };
  const { pid, startedAt } = inspectProcess(process.pid);
  const now = Math.floor(Date.now() / 1000);
  const held = [
    `${pid}\r\n${now}\r\n`,
    `${pid}\n5\nct:${startedAt}\n`,
    `0\n5\nct:5\ndelegate:${pid} ct:${startedAt}\n`,
    '',
  ];
  expect([
    ...held.map((text) => isHeld(text)),
    isHeld(held[0], 'profiles/work/.hermes-update-in-progress'),
  ]).not.toContain(false);
  expect([`${pid}\n${now - 1300}\n`, `${pid}\n${now}\nct:5.000\n`, `-1\n${now}\n`].map((text) => isHeld(text))).toEqual(
    [false, false, false],
  );
  fc.assert(fc.property(fc.string({ unit: 'binary' }), (text) => typeof isHeld(text) === 'boolean'));
});
