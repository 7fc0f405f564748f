import fs from 'node:fs';
import { describe, expect, it } from 'vitest';
import { applyToolPayload } from '@/server/services/memory/apply-operations';
import { snapshot, testHome } from '@/test/support/home';
import { createProfileFolder } from './create-profile';
import { findHome } from './home';
import { listProfiles, resolveProfile } from './profiles';

const names = (home) => listProfiles(home).map(({ name }) => name);

describe('listing', () => {
  it('puts default first, and skips shells, tombstones and bad names', async () => {
    const { ctx, home } = testHome({
      'profiles/zed/.env': '',
      'profiles/art/SOUL.md': '',
      'profiles/shell/cron/jobs.json': '[]',
      'profiles/gone/config.yaml': '',
      'profiles/.deleted/gone': 'deleted\n',
      'profiles/Upper/config.yaml': '',
      'profiles/default/config.yaml': '',
    });
    const before = snapshot(home);
    expect(names(ctx.home)).toEqual(['default', 'art', 'zed']);
    for (const name of ['shell', 'gone', 'never', '..', '../profiles/art']) {
      const write = async () => applyToolPayload(ctx, name, { target: 'memory', action: 'add', content: 'x' });
      await expect(write()).rejects.toMatchObject({
        code: 'profile_not_found',
        message: expect.stringContaining('default, art, zed'),
      });
    }
    expect(snapshot(home)).toEqual(before);
  });

  it('follows active_profile, unless the home is a profile’s own folder', () => {
    const { ctx, at, env, write } = testHome({
      active_profile: '\ufeffArt\r\n',
      'profiles/art/.env': '',
      'profiles/zed/.env': '',
    });
    expect(resolveProfile(ctx.home).name).toBe('art');
    expect(resolveProfile(ctx.home, ' Default ').name).toBe('default');
    expect(resolveProfile(findHome(undefined, { ...env, HERMES_HOME: at('profiles/zed') })).name).toBe('zed');
    write('active_profile', 'missing');
    expect(() => resolveProfile(ctx.home)).toThrow(/active_profile/);
  });

  it('expands ~ and variables in HERMES_HOME, and takes a blank one as unset', () => {
    const { home, env } = testHome();
    for (const HERMES_HOME of ['~/.hermes', '${HOME}/.hermes', '  '])
      expect(findHome(undefined, { ...env, HERMES_HOME }).root).toBe(home);
  });
});

describe('creating', () => {
  it('makes an owner-only profile with none of the root’s secrets, and clears its tombstone', () => {
    const { ctx, at, read } = testHome({ '.env': 'API_KEY=root-secret', 'profiles/.deleted/lab': 'deleted\n' });
    expect(createProfileFolder(ctx.home, ' Lab ').name).toBe('lab');
    expect(names(ctx.home)).toEqual(['default', 'lab']);
    expect(read('profiles/lab/.env')).toMatch(/^#[^\n]*\n$/);
    expect(fs.statSync(at('profiles/lab/.env')).mode & 0o777).toBe(0o600);
  });

  it.each([
    ['../out', 'invalid_profile_name'],
    ['工作', 'invalid_profile_name'],
    ['sudo', 'invalid_profile_name'],
    ['default', 'profile_exists'],
    ['shell', 'profile_exists'],
  ])('refuses %s and changes nothing', (name, code) => {
    const { ctx, home } = testHome({ 'profiles/shell/memories/MEMORY.md': 'left behind' });
    const before = snapshot(home);
    expect(() => createProfileFolder(ctx.home, name)).toThrow(expect.objectContaining({ code }));
    expect(snapshot(home)).toEqual(before);
  });
});
