import fs from 'node:fs';
import { expect, it } from 'vitest';
import { testHome } from '@/test/support/home';
import { withFileErrors } from './fs-errors';

it.each([
  ['folder', 'it is a folder'],
  ['file/below', 'a part of that path is a file'],
  ['nowhere', 'does not exist'],
  ['loop', 'lead in a circle'],
  ['n'.repeat(300), 'too long'],
])('says in plain words why %# cannot be read', (name, cause) => {
  const { at } = testHome({ file: '', 'folder/inside': '' });
  fs.symlinkSync(at('loop'), at('loop'));
  expect(() => withFileErrors(name, () => fs.readFileSync(at(name)))).toThrow(cause);
});
