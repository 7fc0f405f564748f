// Schemathesis, on a server of its own with the demo's data. Options are passed on to it.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { installed } from '../support/outside-tools';
import { createSandbox, TOKEN } from '../support/sandbox';

/**
 * A route is left out until it is named here. Name none that updates, installs, uninstalls, calls outside or takes
 * a path on this machine. Whole paths count, since Schemathesis also tries the methods that it is not told of.
 */
const AT_TOP = `health home profiles overview erase pending search search/index sessions archive browsers
  earlier-records earlier-records/{id}/claim earlier-records/{id}/keep-apart jobs database
  restore-points restore-points/{id} restore-points/{id}/bring-back`;
const IN_PROFILE = `memory/{target} memory/operations memory/export memory/import memory/{target}/transfer
  memory/{target}/repair memory/{target}/origins memory/{target}/room/plan room/undo
  history history/{id} history/undo history/{id}/restore
  pending pending/{id}/approve pending/{id}/reject pending/{id}/resolve pending/approve-all pending/approve-all/preview
  pending/reject-all decisions decisions/{id}/undo settings settings/backups settings/restore settings/repair
  sessions sessions/import sessions/import-older sessions/{id} sessions/{id}/transcript sessions/{id}/hits
  sessions/{id}/export sessions/{id}/messages sessions/{id}/messages/{messageId} sessions/{id}/new sessions/{id}/end
  archive open-chats doctor/health lost lost/{id}/save lost/{id}/dismiss lost/{id}/undismiss
  soul prompt learning skill-history skill-history/{id}/undo pending/{id}/skill-draft
  checkup checkup/{id}/keep pending/{id}/checkup tools tools/memory tools/session_search
  agents/tokens agents/tokens/{id} agents/lease agents/policy agents/launch agents/hermes`;
const CHECKED = new Set([
  ...AT_TOP.split(/\s+/).map((route) => `/${route}`),
  ...IN_PROFILE.split(/\s+/).map((route) => `/profiles/{profile}/${route}`),
]);

const CONFIG = `
# A schema cannot say all that a request needs, such as a real date, or content for an "add".
[checks]
positive_data_acceptance.enabled = false

# A tool's refusal is a result with status 200, so that it can go straight to a model.
[[operations]]
include-path-regex = "/(tools/.+|memory/operations)$"
checks.negative_data_rejection.enabled = false

# A route with a parameter, such as sessions/{id}, answers the other methods of these paths.
[[operations]]
include-path-regex = "/(memory/(export|import|operations)|history/undo|sessions/import(-older)?)$"
checks.unsupported_method.enabled = false
checks.allow_header_conformance.enabled = false

# Its 404 is about the profile, and not about the restore point that was just made.
[[operations]]
include-path = "/restore-points/{id}/bring-back"
checks.ensure_resource_availability.enabled = false
`;

/** Names the demo's profiles, and takes out two things that it reports but the released OpenAPI file must keep. */
function adapt(key, value) {
  if (value?.in === 'path' && value.name === 'profile')
    return { ...value, schema: { enum: ['default', 'work'], type: 'string' } };
  // The server also takes no body where `{}` would do.
  if (key === 'requestBody') return { ...value, required: 'required' in value.content['application/json'].schema };
  // It can make no text for a pattern with Unicode properties.
  return key === 'pattern' && String(value).includes('\\p{') ? undefined : value;
}

const sandbox = createSandbox();
try {
  const server = await sandbox.serve(['--demo']);
  const document = (await server.api('GET', '/openapi.json')).body as { paths: object };
  const paths = Object.entries(document.paths).filter(([route]) => CHECKED.has(route));
  const leftOut = Object.keys(document.paths).filter((route) => !CHECKED.has(route));
  console.log(`Left out: ${leftOut.join(' ')}\n`);
  sandbox.write('../openapi.json', JSON.stringify({ ...document, paths: Object.fromEntries(paths) }, adapt));
  sandbox.write('../schemathesis.toml', CONFIG);

  const target = ['openapi.json', '--url', `${server.origin}/api/v1`, '--header', `Authorization: Bearer ${TOKEN}`];
  const args = ['run', ...target, '--max-redirects', '0', ...process.argv.slice(2)];
  const checker = spawn(installed('schemathesis/bin/st'), args, {
    cwd: sandbox.root,
    env: sandbox.env,
    stdio: 'inherit',
  });
  process.exitCode = (await once(checker, 'exit'))[0] ?? 1;
} finally {
  await sandbox.remove();
}
