import fc from 'fast-check';
import { expect, test } from 'vitest';
import { MAX_SEARCH_OUTPUT_CHARS } from '@/server/rules/sessions/agent-limits';
import { testHome } from '@/test/support/home';
import { addSessions, chat } from '@/test/support/state-db';
import { updateIndex } from '../../sessions/update-index';
import { changePolicy } from '../policy';
import { startSession } from '../../sessions/recorded/live-session';
import { searchArguments, searchResult } from './schemas';
import { callSearchTool } from './search-tool';

const DAY = 86_400;
const turns = (count, text = (index) => `Turn ${index}.`) => Array.from({ length: count }, (_, index) => text(index));
const daysAgo = (days) => Date.now() / 1000 - days * DAY;

async function setUp(sessions = undefined) {
  const home = testHome({ 'profiles/work/.env': '' });
  const long = turns(50, (index) => (index === 24 ? 'The comet returns in March, a bright comet.' : `Turn ${index}.`));
  addSessions(
    home,
    sessions ?? [
      { ...chat('long', ...long), title: 'Sky notes', startedAt: daysAgo(30) },
      { ...chat('short', 'Hello.', 'A comet is mostly ice.', 'Thanks.'), startedAt: daysAgo(1) },
    ],
  );
  addSessions(home, [chat('private', 'The comet budget is secret.')], 'work');
  await updateIndex(home.ctx, {});
  async function search(input) {
    const result = await callSearchTool(home.ctx, 'default', input);
    searchResult.parse(result);
    return result;
  }
  const found = async (input) => (await search(input)).results.map((result) => result.session_id);
  return { ...home, search, found };
}

const contents = (messages) => messages.map(({ content }) => content);

test('discover gives context and bookends for the best result, and the match alone for the rest', async () => {
  const { search } = await setUp();
  const { results, ...rest } = await search({ query: 'bright comet' });
  expect(rest).toMatchObject({ success: true, mode: 'discover', detail: 'adaptive', count: 2 });
  const [best, other] = results as Record<string, never>[];
  expect(best).toMatchObject({
    session_id: 'long',
    link: '@session:default/long',
    title: 'Sky notes',
    matched_role: 'user',
    snippet: expect.stringContaining('>>>comet<<<'),
    messages_before: 5,
    messages_after: 5,
  });
  expect(best.messages[5]).toMatchObject({ id: best.match_message_id, anchor: true });
  expect(contents(best.bookend_start)).toEqual(['Turn 0.', 'Turn 1.', 'Turn 2.']);
  expect(contents(best.bookend_end)).toEqual(['Turn 47.', 'Turn 48.', 'Turn 49.']);
  expect(other).toMatchObject({
    detail: 'compact',
    messages: [{ content: 'A comet is mostly ice.' }],
    bookend_start: [],
  });
  expect((await search({ query: 'bright comet', detail: 'full' })).results[1]['messages']).toHaveLength(3);
});

test("discover takes Hermes's filters", async () => {
  const { found, search } = await setUp();
  const query = 'comet';
  expect(await found({ query, sort: 'newest' })).toEqual(['short', 'long']);
  expect(await found({ query, sort: 'Oldest', limit: '0' })).toEqual(['long']);
  expect(await found({ query, after: '7d' })).toEqual(['short']);
  expect(await found({ query, before: new Date(daysAgo(7) * 1000).toISOString().slice(0, 10) })).toEqual(['long']);
  expect(await found({ query, role_filter: 'assistant', session_id: null, sort: '' })).toEqual(['short']);
  expect(await found({ query, exclude_session_ids: ['long'] })).toEqual(['short']);
  expect(await found({ query: 'asteroid' })).toEqual([]);
  expect((await search({ query, role_filter: 'tool' })).message).toContain('Tool output was not searched');
});

test('browse lists, read gives both ends, and scroll wins over a query', async () => {
  const { ctx, search } = await setUp();
  await startSession(ctx, { profile: 'default' });
  expect(await search({})).toMatchObject({
    mode: 'browse',
    results: [{ session_id: 'short', preview: 'Hello.', message_count: 3 }, { session_id: 'long' }],
  });
  const read = await search({ session_id: '@session:default/long' });
  expect(read).toMatchObject({
    mode: 'read',
    message_count: 50,
    truncated: true,
    session_meta: { title: 'Sky notes' },
  });
  expect(contents(read.messages.slice(19, 21))).toEqual(['Turn 19.', 'Turn 40.']);

  const scrolled = await search({
    query: 'ice',
    session_id: 'long',
    around_message_id: read.messages[1].id,
    window: 2,
  });
  expect(scrolled).toMatchObject({ mode: 'scroll', window: 2, messages_before: 1, messages_after: 2 });
  expect(contents(scrolled.messages)).toEqual(['Turn 0.', 'Turn 1.', 'Turn 2.', 'Turn 3.']);
  expect((await search({ session_id: 'short', around_message_id: read.messages[1].id })).error).toContain(
    'is not in session',
  );
});

test('another profile is out of reach until the owner grants it', async () => {
  const { ctx, search, found } = await setUp();
  const attempts = [{ query: 'budget', profile: 'work' }, { profile: 'WORK' }, { session_id: 'work/private' }];
  for (const input of attempts)
    expect(await search(input)).toMatchObject({ success: false, code: 'profile_not_granted' });
  expect(await found({ query: 'budget' })).toEqual([]);
  expect((await search({ session_id: 'private' })).success).toBe(false);

  await changePolicy(ctx, { profile: 'default', searchProfiles: ['work'] });
  for (const input of attempts) expect(JSON.stringify(await search(input))).toContain('@session:work/private');
  expect((await callSearchTool(ctx, 'work', { profile: 'default' })).code).toBe('profile_not_granted');
});

test('every mode stays within its budget, and says what it cut', async () => {
  const wordy = (id) => chat(id, ...turns(45, (index) => `comet ${id} ${index} ${'长篇大论'.repeat(3000)}`));
  const { search } = await setUp(turns(10, (index) => wordy(`s${index}`)));
  const read = await search({ session_id: 's0' });
  expect(read.messages[0]).toMatchObject({ content_truncated: true, original_content_chars: 12_011 });
  const scrolled = await search({ session_id: 's0', around_message_id: read.messages[19].id, window: 99 });
  const discovered = await search({ query: 'comet', limit: 99, detail: 'full' });
  expect([scrolled.messages.length, discovered.count]).toEqual([40, 10]);
  for (const result of [read, scrolled, discovered]) {
    expect(JSON.stringify(result).length).toBeLessThanOrEqual(MAX_SEARCH_OUTPUT_CHARS);
  }
});

test('a damaged state.db is a failure, not "nothing found"', async () => {
  const { ctx } = testHome({
    'state.db': 'This is not a database, though it is long enough to be taken for one.'.repeat(20),
  });
  for (const input of [{}, { query: 'comet' }]) {
    expect(await callSearchTool(ctx, 'default', input)).toMatchObject({
      success: false,
      error: expect.stringContaining('state.db'),
    });
  }
});

test('any arguments get a result, and a mistake names its field', async () => {
  const { search } = await setUp();
  expect((await search({ query: 'x', after: 'last week' })).error).toMatch(/^after: .*7d/);
  expect((await search({ query: 'x', before: '2026-02-31' })).error).toMatch(/^before: '2026-02-31' is not/);
  expect((await search({ query: 'x', role_filter: 'user,robot' })).error).toMatch(/^role_filter: /);
  expect(await search({ query: ['x'] })).toMatchObject({
    code: 'invalid_args',
    error: expect.stringMatching(/^query: /),
  });
  const inputs = fc.dictionary(
    fc.constantFrom(...Object.keys(searchArguments.shape)),
    fc.oneof(fc.string(), fc.jsonValue()),
    { maxKeys: 3 },
  );
  await fc.assert(fc.asyncProperty(inputs, async (input) => typeof (await search(input)).success === 'boolean'));
});
