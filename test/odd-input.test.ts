import { describe, expect, it } from 'vitest';
import { parseMessages } from '@/server/rules/sessions/incoming-message';
import { parseExportLine } from '@/server/rules/sessions/session-export';
import { parseWholeNumber } from '@/server/rules/text';
import { asAgent, stdioAgent } from '@/server/services/agents/identity';
import { callMemoryTool } from '@/server/services/agents/memory-tool';
import { applyToolPayload } from '@/server/services/memory/apply-operations';
import { readMemory } from '@/server/services/memory/read-memory';
import { importMemory } from '@/server/services/memory/transfer/import-memory';
import { transferEntries } from '@/server/services/memory/transfer/transfer-entries';
import { updateSettings } from '@/server/services/settings/update-settings';
import { MEMORY, store, testHome, USER } from './support/home';
import { add, remove, replace } from './support/pending';

const profile = 'default';
const DEEP = '['.repeat(50_000) + ']'.repeat(50_000);

it.each([
  ['3,000', 3000],
  [' 1 000 000 ', 1_000_000],
  ['３，０００', 3000],
  ['1,5', undefined],
  ['3.000', undefined],
  ['-3', undefined],
  ['', undefined],
  ['9'.repeat(20), undefined],
])('reads "%s" as the number %s', (text, number) => {
  expect(parseWholeNumber(text)).toBe(number);
});

it('takes a number with a comma on the command line', async () => {
  const { cli, read } = testHome({ [MEMORY]: 'a' });
  await cli(['room', 'apply', '--limit', '3,000']);
  await cli(['settings', 'set', 'user-limit', '2,000']);
  expect(read('config.yaml')).toMatch(/memory_char_limit: 3000\s+user_char_limit: 2000/);
});

it('under a limit lowered below every entry, the owner may shorten, move and remove, but not add', async () => {
  const entries = ['The printer is on floor 2.', 'Meetings are on Thursdays.', 'Likes green tea.'];
  const { ctx, read } = testHome({ [MEMORY]: store(...entries), 'config.yaml': 'memory: {memory_char_limit: 10}' });
  expect(readMemory(ctx, { profile, target: 'memory' }).problem).toBeUndefined();
  const agents = await callMemoryTool(asAgent(ctx, stdioAgent('scout')), profile, replace(entries[0], 'Printer.'));
  expect(agents).toMatchObject({ code: 'drift' });
  expect(await applyToolPayload(ctx, profile, add('More.'))).toMatchObject({ code: 'over_budget' });
  await applyToolPayload(ctx, profile, replace('printer', 'Printer: floor 2.'));
  await applyToolPayload(ctx, profile, remove('Thursdays'));
  const places = { profile, target: 'memory', toProfile: profile, toTarget: 'user' };
  await transferEntries(ctx, { ...places, entries: ['tea'], move: true });
  expect([read(MEMORY), read(USER)]).toEqual(['Printer: floor 2.', 'Likes green tea.']);
});

describe('JSON nested 50,000 deep', () => {
  it.each([
    `{"role": "user", "content": ${DEEP}}`,
    `{"role": "assistant", "tool_calls": [{"function": {"name": "x", "arguments": {"a": ${DEEP}}}}]}`,
  ])('is refused in a message, case %#', (message) => {
    expect(parseExportLine(`{"id": "a", "messages": [${message}]}`)).toBe('too_deep');
    expect(() => parseMessages({ messages: [JSON.parse(message)] })).toThrow(
      expect.objectContaining({ code: 'invalid_input' }),
    );
  });

  it('costs an import only its own line', async () => {
    const { cli } = testHome();
    const line = (id, content) => `{"id": "${id}", "messages": [{"role": "user", "content": ${content}}]}`;
    const input = [line('deep', DEEP), line('fine', '"Hello."')].join('\n');
    const report = (await cli(['sessions', 'import', '-', '--json'], { input })).json();
    expect(report).toMatchObject({ added: 1, errors: [{ line: 1, code: 'too_deep' }] });
  });

  it.each([`"version": ${DEEP}, "stores": {}`, `"version": 1, "stores": {"memory": ${DEEP}}`])(
    'is refused in a memory export, case %#',
    async (fields) => {
      const content = `{"format": "memdesk-memory", ${fields}}`;
      await expect(importMemory(testHome().ctx, { profile, content, mode: 'merge' })).rejects.toMatchObject({
        code: 'invalid_import',
      });
    },
  );
});

describe('a config', () => {
  const raise = (ctx) => updateSettings(ctx, { profile, values: { memoryLimit: 3000 } });
  const tenfold = (level) => `a${level + 1}: &a${level + 1} [${Array(10).fill(`*a${level}`).join()}]\n`;

  it('with more than 100 aliases is read and edited, as Hermes reads it', async () => {
    const config = `a: &a [1]\nb: [${Array(150).fill('*a').join()}]\nmemory:\n  memory_char_limit: 500\n`;
    const { ctx, read } = testHome({ 'config.yaml': config });
    expect(readMemory(ctx, { profile, target: 'memory' }).limit).toBe(500);
    await raise(ctx);
    expect(read('config.yaml')).toBe(config.replace('500', '3000'));
  });

  it.each([
    ['aliases expand without end', `a0: &a0 x\n${[0, 1, 2, 3, 4, 5, 6, 7].map(tenfold).join('')}`, 'aliases'],
    ['lists are nested 10,000 deep', `a: ${DEEP.slice(40_000, -40_000)}`, 'line 1'],
  ])('whose %s is refused by name', async (_name, config, cause) => {
    const { ctx, read } = testHome({ 'config.yaml': config });
    await expect(raise(ctx)).rejects.toMatchObject({ code: 'config_invalid', message: expect.stringContaining(cause) });
    expect(read('config.yaml')).toBe(config);
  });
});
