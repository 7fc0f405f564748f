// `npm run test:providers` installs the vendors' own servers once, about 3 GB, and runs test/providers/real on them.
import { HERMES_VERSION } from './hermes.mjs';
import { ensureNodeTool, ensurePythonTool } from './outside-tools.mjs';
import { node } from './run.mjs';

await ensurePythonTool('hermes', [`hermes-agent[hindsight,honcho,mem0,supermemory]==${HERMES_VERSION}`]);
await ensurePythonTool('hindsight', ['hindsight-api-slim[embedded-db]==1.2.0', 'hindsight-embed==1.1.0', 'openai<3']);
await ensurePythonTool('openviking', ['openviking==0.5.2']);
// A release of Hermes's own time: later ones refuse the address that its plugin writes to.
await ensurePythonTool('openviking-earlier', ['openviking==0.4.11', 'mcp<2', 'xxhash<4']);
ensureNodeTool('byterover', ['byterover-cli@3.14.0']);

const vitest = ['node_modules/vitest/vitest.mjs', 'run', '--config', 'test/providers/real/vitest.config.ts'];
node([...vitest, ...process.argv.slice(2)], { stdout: 'inherit' });
