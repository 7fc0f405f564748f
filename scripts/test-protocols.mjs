// `npm run test:protocols [-- mcp | openapi [SCHEMATHESIS OPTIONS]]` runs others' checkers on the built server.
import { ensureNodeTool, ensurePythonTool } from './outside-tools.mjs';
import { node } from './run.mjs';

const CHECKERS = {
  mcp: () => ensureNodeTool('mcp-conformance', ['@modelcontextprotocol/conformance@0.2.0-alpha.12']),
  openapi: () => ensurePythonTool('schemathesis', ['schemathesis==4.32.5']),
};
const [chosen, ...options] = process.argv.slice(2);
if (chosen && !Object.hasOwn(CHECKERS, chosen)) {
  console.error(`There is no checker '${chosen}'. Use mcp or openapi.`);
  process.exit(2);
}

node(['scripts/build.mjs']);
for (const name of chosen ? [chosen] : Object.keys(CHECKERS)) {
  await CHECKERS[name]();
  node(['--import', 'tsx', `test/protocols/${name}.ts`, ...options], { stdout: 'inherit' });
}
