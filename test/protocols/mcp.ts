// The MCP project's conformance suite, on `memdesk mcp`.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import { installed } from '../support/outside-tools';
import { createSandbox, MEMORY } from '../support/sandbox';
import { startRelay } from './mcp-relay';

const SUITE = installed('mcp-conformance/node_modules/@modelcontextprotocol/conformance/dist/index.js');
const NODE = process.env.CONFORMANCE_NODE ?? process.execPath;

/** The other scenarios call the suite's own sample tools, or test HTTP or a capability that memdesk does not offer. */
const SCENARIOS = {
  '2025-11-25': ['server-initialize', 'ping', 'tools-list', 'resources-list'],
  '2026-07-28': ['server-stateless', 'tools-list', 'resources-list', 'sep-2164-resource-not-found', 'caching'],
};
const DO_NOT_APPLY = {
  'sep-2549-prompts-list-caching-hints': 'there are no prompts',
  'sep-2575-http-server-header-mismatch-400': 'stdio has no headers',
  'sep-2575-server-rejects-undeclared-capability': 'it calls a sample tool',
  'sep-2575-missing-capability-http-400': 'it calls a sample tool',
  'sep-2575-http-server-no-independent-requests-on-stream': 'it calls a sample tool',
  'sep-2575-server-no-log-without-loglevel': 'it calls a sample tool',
  'sep-2575-server-sends-tools-list-changed-on-subscription': 'it calls a sample tool',
};

async function runScenario(sandbox, url, revision, scenario) {
  const output = sandbox.at(`../results/${scenario}`);
  const args = [SUITE, 'server', '--url', url, '--spec-version', revision, '--scenario', scenario, '-o', output];
  await once(spawn(NODE, args, { cwd: sandbox.root, env: sandbox.env, stdio: 'ignore' }), 'exit');
  if (!fs.existsSync(output)) throw new Error('The suite did not run. It needs Node 22: name one in CONFORMANCE_NODE.');
  return JSON.parse(sandbox.read(`${output}/${fs.readdirSync(output)[0]}/checks.json`));
}

for (const [revision, scenarios] of Object.entries(SCENARIOS)) {
  const sandbox = createSandbox({ [MEMORY]: 'A note.' });
  try {
    const url = await startRelay(sandbox, revision);
    for (const scenario of scenarios) {
      const checks = await runScenario(sandbox, url, revision, scenario);
      const passed = checks.filter(({ status }) => status === 'SUCCESS').length;
      console.log(`${revision} ${scenario}: ${passed} passed`);
      if (passed === 0) process.exitCode = 1;
      for (const { id, errorMessage } of checks.filter(({ status }) => ['FAILURE', 'WARNING'].includes(status))) {
        console.log(
          `  ${id}: ${DO_NOT_APPLY[id] ? `does not apply, as ${DO_NOT_APPLY[id]}` : `FAILED. ${errorMessage}`}`,
        );
        if (!DO_NOT_APPLY[id]) process.exitCode = 1;
      }
    }
  } finally {
    await sandbox.remove();
  }
}
