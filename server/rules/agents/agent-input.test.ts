import { execFileSync } from 'node:child_process';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parse as parseYaml } from 'yaml';
import { clientSetup } from './client-setup';
import { AppError } from '../errors';
import { parseMessages } from '../sessions/incoming-message';
import { rewriteDeeply } from '../rewrite-text';
import { LINE_FAULTS, parseExportLine } from '../sessions/session-export';

const field = fc.oneof(fc.jsonValue(), fc.string());
const message = fc.record(
  { role: fc.constantFrom('user', 'tool', 7), content: field, tool_calls: field, timestamp: field, active: field },
  { requiredKeys: ['role'] },
);

test('any message is read, or refused with a reason', () => {
  fc.assert(
    fc.property(message, (input) => {
      try {
        expect(parseMessages(input)[0].content).toBeTypeOf('string');
      } catch (error) {
        expect(error).toBeInstanceOf(AppError);
      }
    }),
  );
});

test('any export line is a session or a known fault', () => {
  const session = fc.record({ id: fc.string(), started_at: field, model_config: field, messages: fc.array(message) });
  fc.assert(
    fc.property(
      fc.oneof(
        fc.string(),
        fc.json(),
        session.map((row) => JSON.stringify(row)),
      ),
      (line) => {
        const parsed = parseExportLine(line);
        return typeof parsed === 'string' ? parsed in LINE_FAULTS : parsed.session.id === JSON.parse(line).id;
      },
    ),
  );
});

test('a rewrite reaches into nested JSON, and leaves other text byte for byte', () => {
  const blank = (text) => text.replaceAll('a"b\n', '_');
  const nest = (text) => JSON.stringify([{ arguments: JSON.stringify({ content: `(${text})` }) }]);
  expect(rewriteDeeply(nest('a"b\n'), blank)).toBe(nest('_'));
  for (const text of ['{ "n": 1.0, "s": "\\u4e2d" }', '[not JSON', '['.repeat(5000) + ']'.repeat(5000)]) {
    expect(rewriteDeeply(text, blank)).toBe(text);
  }
});

test('a rewrite copes with millions of escapes, in a whole string or one cut short', () => {
  const start = `"${'\\"'.repeat(10_000_000)}key`;
  const blank = (text) => text.replaceAll('key', '_');
  for (const end of ['"', '']) expect(rewriteDeeply(start + end, blank).slice(-4)).toBe(`\\"\\"_${end}`.slice(-4));
});

test('set-up survives paths with spaces, quotes and shell signs', () => {
  const launch = {
    command: '/opt/my node',
    args: ['C:\\it\'s "here"', '$HOME `x` #记忆'],
    env: { MEMDESK_HOME: '/a b: c' },
  };
  const setup = (client) => clientSetup(client, { launch, profile: 'default', origin: 'http://127.0.0.1:4747' });
  expect(parseYaml(setup('hermes')).mcp_servers.memdesk).toEqual({
    ...launch,
    args: [...launch.args, '--search-only'],
  });
  expect(JSON.parse(setup('json')).mcpServers.memdesk).toEqual(launch);
  const words = execFileSync('sh', ['-c', `claude() { printf '%s\\n' "$@"; }\n${setup('claude-code')}`], {
    encoding: 'utf8',
  });
  expect(words.trimEnd().split('\n').slice(4)).toEqual(['MEMDESK_HOME=/a b: c', '--', launch.command, ...launch.args]);
});
