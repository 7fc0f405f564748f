import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import { describe, expect, it } from 'vitest';
import { checkUpdate } from '@/server/services/install/update/preflight';
import { MEMORY, testHome, USER } from '../support/home';
import { add, queueOf, staged } from '../support/pending';

const blockerOf = async ({ ctx }) => (await checkUpdate(ctx, { driver: 'hermes', conversations: true })).blockers[0];

it("says to pull the image when the home's gateway ran from it", async () => {
  const ranFrom = (program) =>
    testHome({ 'gateway_state.json': JSON.stringify({ argv: [program, 'gateway', 'run'] }) });
  expect((await blockerOf(ranFrom('/opt/hermes/.venv/bin/hermes'))).message).toContain('docker pull');
  expect((await blockerOf(ranFrom('/opt/hermes-mine/bin/hermes'))).code).toBe('install_not_found');
});

describe.runIf(process.getuid?.() === 0)("as root, in a home of the image's user", () => {
  function mountedHome(files) {
    const box = testHome(files);
    execFileSync('chown', ['-R', '10000:10000', box.home]);
    return box;
  }

  it('says to pull the image', async () => {
    expect((await blockerOf(mountedHome())).details.command).toBe('docker pull nousresearch/hermes-agent:latest');
  });

  it('leaves every new file and folder to that user', async () => {
    const skill = { action: 'create', name: 'tea', content: '---\nname: tea\ndescription: Brew tea.\n---\nBoil.\n' };
    const box = mountedHome({ ...queueOf(add('Likes tea.')), ...staged('000000aa', skill, { subsystem: 'skills' }) });
    for (const args of [
      ['pending', 'approve', '00000001'],
      ['pending', 'undo'],
      ['pending', 'approve', '000000aa'],
      ['memory', 'add', '--target', 'user', '住在上海。'],
      ['settings', 'set', 'memory.write_approval', 'true'],
      ['profile', 'create', 'work'],
      ['memory', 'add', '-p', 'work', 'Has a cat.'],
    ])
      expect(await box.cli(args)).toMatchObject({ code: 0 });
    const names = fs.readdirSync(box.home, { recursive: true });
    expect(names).toEqual(expect.arrayContaining([USER, `${MEMORY}.lock`, 'config.yaml', 'skills/tea/SKILL.md']));
    const ownerOf = (name) => (({ uid, gid }) => `${uid}:${gid}`)(fs.lstatSync(box.at(name)));
    expect(names.filter((name) => ownerOf(name) !== '10000:10000')).toEqual([]);
  });
});
