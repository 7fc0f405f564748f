// `npm run openapi` writes docs/openapi.json. With --check, it fails if that file is stale.
import fs from 'node:fs';
import { openApiDocument } from '@/server/api/openapi';

const FILE = 'docs/openapi.json';
const current = `${JSON.stringify(openApiDocument(), null, 2)}\n`;

if (!process.argv.includes('--check')) {
  fs.writeFileSync(FILE, current);
} else if (fs.readFileSync(FILE, 'utf8') !== current) {
  console.error(`${FILE} is stale. Run "npm run openapi" and commit it.`);
  process.exitCode = 1;
}
