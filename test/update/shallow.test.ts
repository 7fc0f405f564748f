import { randomBytes } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import { measure } from '@/server/system/disk';
import { release } from '../support/hermes-install';
import { snapshot } from '../support/home';
import { installedHome } from './setup';

const commits = (count, files = () => ({})) =>
  Array.from({ length: count }, (_, index) => ({ message: `Change ${index}`, files: files(index) }));

/** A depth-1 clone of a remote whose deep past holds a megabyte. `merge` adds a branch that forks before the clone's commit. */
async function shallowHome() {
  const box = await installedHome();
  await box.publish([{ message: 'Add a large file', files: { large: randomBytes(1e6).toString('base64') } }]);
  await box.publish([{ message: 'Remove it', files: { large: null } }, ...commits(120)]);
  await box.publish(commits(1), 'side');
  await box.publish(commits(3));
  fs.rmSync(path.join(box.directory, '.git'), { recursive: true });
  box.git('clone', '--quiet', '--depth=1', pathToFileURL(box.remote).href, path.join(box.root, 'clone'));
  fs.renameSync(path.join(box.root, 'clone/.git'), path.join(box.directory, '.git'));
  const remote = (...args) => box.git('-C', box.remote, ...args);
  const merge = () =>
    remote('update-ref', 'refs/heads/main', remote('commit-tree', '-p', 'main', '-p', 'side', '-m', 'Merge', 'main:'));
  return { ...box, merge, check: async () => (await box.json(['update', '--check'])).comparison };
}

test('a depth-1 clone gets a true count or none, from a small download that leaves the clone as it is', async () => {
  const box = await shallowHome();
  const before = snapshot(path.join(box.directory, '.git'));
  await box.publish(commits(4));
  expect(await box.check()).toMatchObject({ relation: 'behind', incomingCount: 4, localCount: 0 });

  box.merge();
  const comparison = await box.check();
  expect([comparison.incomingCount, comparison.incoming, comparison.localCount]).toEqual([undefined, [], 0]);
  expect((await box.cli(['update', '--check'])).stdout).toMatch(/Incoming +unknown/);
  expect(await measure(path.join(box.dataDirectory, 'incoming'), [])).toBeLessThan(500_000);
  expect(snapshot(path.join(box.directory, '.git'))).toEqual(before);

  expect(await box.update()).toMatchObject({ outcome: 'updated', notices: [] });
  expect(await measure(path.join(box.directory, '.git'), [])).toBeLessThan(500_000);
});

test("a depth-1 clone's own commits are told from the remote's, after Hermes has fetched with depth 1", async () => {
  const box = await shallowHome();
  await box.publish(commits(2));
  box.git('pull', '--quiet');
  await box.publish([...commits(80), ...release('0.20.4')]);
  box.git('fetch', '--quiet', '--depth=1');
  expect(await box.check()).toMatchObject({ relation: 'unknown', localCount: 0 });

  const own = box.commit('patch.txt');
  expect((await box.check()).localCommits).toMatchObject([{ commit: own }]);
  const run = await box.update();
  expect(run).toMatchObject({ outcome: 'updated', notices: [{ code: 'commits_kept' }] });

  const { exportedTo } = await box.json(['uninstall', '--yes']);
  const bundle = fs.readFileSync(path.join(exportedTo, 'local-work.bundle'), 'latin1');
  expect([bundle.includes(`${own} refs/heads/memdesk/local-`), bundle.length < 2000]).toEqual([true, true]);
});
