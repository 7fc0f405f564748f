import fs from 'node:fs';
import path from 'node:path';
import { idOf, staged } from './pending';

export const TEA = `---
name: tea
description: Use for tea.
---

# Tea

1. Boil the water.
2. Warm the pot — it’s “worth” it…
3. Steep for 3 minutes.

## 绿茶

    水温 80 度。
\tPour\tslowly.

Serve  at once. 🍵
`;

/** Skill writes as Hermes stages them, oldest first, and all newer than the files beside them. */
export function skillQueue(...payloads: object[]): Record<string, string> {
  const record = (payload, index) =>
    staged(idOf(index + 1), payload, { subsystem: 'skills', created_at: Date.now() / 1000 + 3600 + index });
  return Object.assign({}, ...payloads.map(record));
}

export const patchTea = (old_string: string, new_string: string, more = {}) => ({
  action: 'patch',
  name: 'tea',
  old_string,
  new_string,
  ...more,
});

/** Every folder and file under a skills folder, less Hermes's notes at its top. */
export function treeOf(root: string): Record<string, string> {
  const names = fs.readdirSync(root, { recursive: true, encoding: 'utf8' }).filter((name) => !name.startsWith('.'));
  const contentOf = (file) => (fs.statSync(file).isFile() ? fs.readFileSync(file, 'latin1') : '(folder)');
  return Object.fromEntries(names.map((name) => [name, contentOf(path.join(root, name))]));
}
