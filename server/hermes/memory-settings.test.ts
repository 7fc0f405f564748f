import { expect, it } from 'vitest';
import { testHome } from '@/test/support/home';
import { readMemorySettings } from './memory-settings';
import { resolveProfile } from './profiles';

function settingsOf(config, files = {}) {
  const { ctx } = testHome({ 'config.yaml': config, ...files });
  return readMemorySettings(resolveProfile(ctx.home), ctx.env);
}

it.each([
  ['a BOM and CRLF', '\ufeffmemory:\r\n  memory_char_limit: 3000\r\n'],
  ['quotes', 'memory:\n  memory_char_limit: " 3000"'],
  ['flow style', 'memory: {memory_char_limit: 3_000}'],
  ['a repeated key', 'memory:\n  memory_char_limit: 1\n  memory_char_limit: 3000'],
  ['a merged anchor', 'base: &base\n  memory_char_limit: 3000\nmemory:\n  <<: *base'],
  ['a variable', 'memory:\n  memory_char_limit: ${LIMIT}'],
])('reads a limit written with %s', (_name, config) => {
  expect(settingsOf(config, { '.env': 'LIMIT=3000' })).toMatchObject({
    stores: { memory: { limit: 3000 }, user: { limit: 1375 } },
    problem: undefined,
  });
});

it.each(['', '# nothing\n', 'memory:\n', 'memory:\n  memory_enabled:\n  memory_char_limit:\n'])(
  'keeps the defaults for %j',
  (config) => {
    expect(settingsOf(config)).toMatchObject({
      stores: { memory: { enabled: true, limit: 2200 } },
      writeApproval: false,
      problem: undefined,
    });
  },
);

it.each([
  ['on', true, true],
  ['No', false, false],
  ['1', true, false],
  ['"Yes "', true, true],
  ['approve', false, true],
  ['"false"', false, false],
])('reads %s as Hermes does, for a flag and for approval', (value, enabled, writeApproval) => {
  expect(settingsOf(`memory:\n  memory_enabled: ${value}\n  write_approval: ${value}`)).toMatchObject({
    stores: { memory: { enabled } },
    writeApproval,
  });
});

it.each([
  ['[web, " memory"]', true],
  ['memory', true],
  [`"['web', 'memory']"`, true],
  ['web,memory', false],
])('reads the disabled toolsets %s', (value, toolsetDisabled) => {
  expect(settingsOf(`agent:\n  disabled_toolsets: ${value}`).toolsetDisabled).toBe(toolsetDisabled);
});

it('lets a managed config override one key', () => {
  const managed = { '../managed/config.yaml': 'memory:\n  user_char_limit: 500' };
  expect(settingsOf('memory:\n  memory_char_limit: 9\n  user_char_limit: 9', managed).stores).toMatchObject({
    memory: { limit: 9 },
    user: { limit: 500 },
  });
});

it('names the line of broken YAML without quoting it', () => {
  const { problem } = settingsOf('model: x\napi_key: sk-very-secret: [oops\n');
  expect(problem).toMatchObject({ code: 'config_invalid', message: expect.stringContaining('line 2') });
  expect(JSON.stringify(problem)).not.toContain('sk-very');
});

it('names a limit that is no number', () => {
  expect(settingsOf('memory:\n  user_char_limit: plenty').problem.message).toContain('memory.user_char_limit');
});
