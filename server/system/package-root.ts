import fs from 'node:fs';
import path from 'node:path';
import { fileURLToPath } from 'node:url';

/** A path inside the installed package, whether this code runs from `dist/` or from source. */
export function packagePath(...segments: string[]): string {
  let directory = path.dirname(fileURLToPath(import.meta.url));
  while (!fs.existsSync(path.join(directory, 'package.json'))) {
    if (directory === path.dirname(directory)) throw new Error('The memdesk package has no package.json.');
    directory = path.dirname(directory);
  }
  return path.join(directory, ...segments);
}

export function packageVersion(): string {
  return (JSON.parse(fs.readFileSync(packagePath('package.json'), 'utf8')) as { version: string }).version;
}
