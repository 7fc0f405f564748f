// `npx tsx test/releases/record.ts COMMIT CHECKOUT`: uses the release that is built in CHECKOUT, and keeps what it
// stored, what it then answered and its OpenAPI file, for releases.test.ts to hold later releases to.
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { addInstall, GOOD_RELEASE } from '../support/hermes-install';
import { add, idOf, queueOf } from '../support/pending';
import { createSandbox, MEMORY, store } from '../support/sandbox';
import { archiveOf, rootOf } from './archive';

const [commit, checkout] = process.argv.slice(2);
const SKILL = 'To deploy, run make ship and then check the logs.';
const box = createSandbox(
  {
    'config.yaml': '# Mine.\n_config_version: 37\n',
    'profiles/work/config.yaml': '',
    [MEMORY]: store('Backups run at 02:00.', SKILL, 'The door code is 8841-secret.'),
    ...queueOf(add('用户喜欢简短的回答。'), add('Turned down.')),
  },
  path.resolve(checkout, 'dist/cli.cjs'),
  rootOf(commit),
);
const install = await addInstall(box);
await install.publish(GOOD_RELEASE);
const server = await box.serve();
async function call(method, route, body = undefined) {
  const answer = await server.api(method, route.replace('~', '/profiles/default'), body);
  if (answer.status !== 200) throw new Error(`${route}: ${JSON.stringify(answer.body)}`);
  return answer.body;
}

await call('POST', '~/memory/operations', { target: 'memory', action: 'remove', old_text: 'door code' });
await call('POST', '/erase', { text: '8841-secret' });
await call('POST', `~/pending/${idOf(1)}/approve`, {});
await call('POST', `~/pending/${idOf(2)}/reject`, {});
await call('POST', '~/memory/memory/room', {
  skills: [{ entry: SKILL, name: 'deploy', description: 'How to deploy' }],
});
await call('PATCH', '~/settings', { values: { memoryApproval: true } });
await call('PATCH', '~/agents/policy', { searchProfiles: ['work'] });
const { token } = await call('POST', '~/agents/tokens', { name: 'editor' });
const session = await call('POST', '~/sessions', { source: 'editor' });
const toolCall = { id: 'one', type: 'function', function: { name: 'terminal', arguments: '{"command":"ls"}' } };
await call('POST', `~/sessions/${session.id}/messages`, {
  messages: [
    { role: 'user', content: 'Remember that the zeppelin museum is in 腓特烈港.' },
    { role: 'assistant', content: 'Looking.', tool_calls: [toolCall] },
    { role: 'tool', content: 'notes.txt', tool_call_id: 'one' },
    { role: 'assistant', content: "I've saved that to memory." },
  ],
});
await call('POST', `~/lost/${(await call('GET', '~/lost')).items[0].id}/dismiss`, {});
await box.cli(['update', '--yes']);
await call('POST', '~/config/options', { skip: ['display.memory_notifications'] });
const point = await call('POST', '/restore-points', { label: '搬家前' });

const routes = [
  ...['history', 'decisions', 'settings/backups', 'agents/policy', 'agents/tokens', 'lost?dismissed=true'],
  ...['config/check', `sessions/${session.id}/transcript`],
].map((route) => `/profiles/default/${route}`);
const answers = {};
for (const route of [...routes, '/update', '/update/runs/1', '/restore-points', `/restore-points/${point.id}`])
  answers[route] = await call('GET', route);
await call('GET', '/search?q=zeppelin&complete=true');
await server.stop();

fs.writeFileSync(path.join(box.root, 'recorded.json'), JSON.stringify({ answers, token, point: point.id }));
fs.copyFileSync(path.resolve(checkout, 'docs/openapi.json'), path.join(box.root, 'openapi.json'));
const kept = ['.hermes', '.memdesk', 'recorded.json', 'openapi.json'];
const left = ['--exclude=venv', '--exclude=__pycache__', '--exclude=hooks', '--owner=0', '--group=0'];
execFileSync('tar', ['-czf', archiveOf(commit), '-C', box.root, ...left, ...kept]);
await box.remove();
