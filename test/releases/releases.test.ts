import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import { describe, expect, test } from 'vitest';
import { withLock } from '@/server/system/lock';
import { CLI, createSandbox, MEMORY } from '../support/sandbox';
import { archiveOf, rootOf } from './archive';

const RELEASES = Array.from(
  fs.readFileSync('docs/development.md', 'utf8').matchAll(/^\| \d+ +\| `([0-9a-f]{7,})`/gm),
  ([, commit]) => commit,
);
const readRecorded = (commit, name) =>
  JSON.parse(execFileSync('tar', ['-xzOf', archiveOf(commit), name], { encoding: 'utf8', maxBuffer: 2 ** 26 }));

/** Where a later OpenAPI document is not the earlier one with additions. Prose may change. */
function listBreaks(before, after, place = '') {
  if (typeof before !== 'object' || before === null) return before === after ? [] : [place];
  if (typeof after !== 'object' || after === null) return [place];
  if (Array.isArray(before)) {
    const isKept = (item) => after.some((other) => listBreaks(item, other, place).length === 0);
    return before.flatMap((item, index) => (isKept(item) ? [] : [`${place}/${index}`]));
  }
  const isProse = (key) => ['description', 'summary'].includes(key) && typeof before[key] === 'string';
  const demands = (node) => [
    ...[node.required ?? []].flat().filter(Boolean),
    ...(node.parameters ?? []).filter(({ required }) => required).map(({ name }) => name),
  ];
  // An answer may promise more than it did. A request may not have to give more.
  const isRequest = place.startsWith('/paths') && !place.includes('/responses/');
  const demanded = isRequest ? demands(after).filter((name) => !demands(before).includes(name)) : [];
  return [
    ...demanded.map((name) => `${place}/required/${name}`),
    ...Object.keys(before).flatMap((key) =>
      isProse(key) || place === '/info' ? [] : listBreaks(before[key], after[key], `${place}/${key}`),
    ),
  ];
}

test('the docs name the releases', () => expect(RELEASES).toContain('a705223'));

describe.each(RELEASES)('the release %s', (commit) => {
  test('has only been added to in the OpenAPI file', () => {
    const released = readRecorded(commit, 'openapi.json');
    const current = JSON.parse(fs.readFileSync('docs/openapi.json', 'utf8'));
    expect(listBreaks(released, current)).toEqual([]);

    delete current.paths['/health'];
    current.components.schemas.Problem.properties.code.enum.shift();
    current.paths['/profiles'].post.requestBody.content['application/json'].schema.required.push('colour');
    expect(listBreaks(released, current)).toHaveLength(3);
  });

  test('left a data folder that opens whole', { timeout: 600_000 }, async () => {
    await withLock(`${rootOf(commit)}.lock`, () => openRecorded(commit), 300_000);
  });

  test.each(['before', 'after'])('left records that follow a home moved %s the first use of this one', async (when) => {
    await withLock(`${rootOf(commit)}.lock`, () => moveRecorded(commit, when), 300_000);
  });
});

async function openRecorded(commit) {
  fs.rmSync(rootOf(commit), { recursive: true, force: true });
  const box = createSandbox({}, CLI, rootOf(commit));
  try {
    execFileSync('tar', ['-xzf', archiveOf(commit), '--no-same-owner', '-C', box.root]);
    const { answers, token, point } = readRecorded(commit, 'recorded.json');
    const { api } = await box.serve();
    for (const [route, body] of Object.entries(answers))
      expect(await api('GET', route), route).toMatchObject({ status: 200, body });

    const inProfile = (route, body, as = undefined) => api('POST', `/profiles/default/${route}`, body, as);
    const found = await inProfile('tools/session_search', { query: '腓特烈港' }, token);
    expect(found.body.results).toHaveLength(1);
    expect((await inProfile('room/undo', {})).body.removedSkills).toEqual(['deploy']);
    expect(box.read(MEMORY)).toContain('make ship');
    await api('POST', `/restore-points/${point}/restore`, { profile: 'default', path: MEMORY });
    expect(box.read(MEMORY)).not.toContain('make ship');
    // The erasure is still in force, so history does not take the text in again.
    await inProfile('memory/operations', { target: 'memory', action: 'add', content: 'Again 8841-secret.' });
    expect(JSON.stringify((await api('GET', '/profiles/default/history')).body)).toContain('Again [erased].');
  } finally {
    await box.remove();
  }
}

async function moveRecorded(commit, when) {
  fs.rmSync(rootOf(commit), { recursive: true, force: true });
  const box = createSandbox({}, CLI, rootOf(commit));
  try {
    execFileSync('tar', ['-xzf', archiveOf(commit), '--no-same-owner', '-C', box.root]);
    const { answers, token, point } = readRecorded(commit, 'recorded.json');
    if (when === 'after') await box.cli(['profile', 'earlier']);
    const moved = `${box.root}/moved`;
    fs.renameSync(box.home, moved);
    if (when === 'after') fs.renameSync(`${moved}/profiles/work`, `${moved}/profiles/job`);
    const { api } = await box.serve(['--home', moved]);
    const tools = async () => (await api('GET', '/profiles/default/tools', undefined, token)).status;
    if (when === 'before') {
      expect(await tools()).toBe(403);
      const { id } = (await api('GET', '/earlier-records')).body.records.find(({ name }) => name === 'default');
      await api('POST', `/earlier-records/${id}/claim`, { profile: 'default' });
    }
    expect(await tools()).toBe(200);
    for (const route of Object.keys(answers).filter((other) =>
      /history|decisions|tokens|transcript|runs/.test(other),
    )) {
      const { tokens, ...rest } = answers[route];
      expect((await api('GET', route)).body, route).toMatchObject(tokens ? { tokens: [{ id: tokens[0].id }] } : rest);
    }
    const { files } = (await api('GET', `/restore-points/${point}`)).body;
    expect(files.at(-1).profile).toBe(when === 'after' ? 'job' : 'work');
  } finally {
    await box.remove();
  }
}
