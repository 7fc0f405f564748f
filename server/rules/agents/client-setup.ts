export const CLIENTS = ['hermes', 'claude-code', 'json', 'vscode', 'codex', 'curl'] as const;
export type Client = (typeof CLIENTS)[number];

/** How a client starts `memdesk mcp`. Every path is absolute, because clients filter the environment. */
export interface Launch {
  command: string;
  args: string[];
  env: Record<string, string>;
}

export interface SetupFacts {
  launch: Launch;
  profile: string;
  /** Where the server listens, such as http://127.0.0.1:8080. */
  origin: string;
  token?: string;
}

/** Whoever tries it saves it to real memory, so it must be true. */
const SAMPLE_WRITE = { target: 'memory', action: 'add', content: 'The user manages this memory with memdesk.' };

/** For the routes whose schemas require nothing, and so would suggest an empty body. */
export const SAMPLE_BODIES: Record<string, object | undefined> = {
  '/profiles/{profile}/sessions': { source: 'curl' },
  '/profiles/{profile}/sessions/{id}/messages': { role: 'user', content: 'When do backups run?' },
  '/profiles/{profile}/tools/memory': SAMPLE_WRITE,
  '/profiles/{profile}/tools/session_search': { query: 'backups' },
  '/profiles/{profile}/tools/recall': { query: 'backups' },
  '/profiles/{profile}/memory/operations': SAMPLE_WRITE,
};

const FIRST_CALLS = ['sessions', 'tools/memory', 'tools/session_search'].map((route) => `/profiles/{profile}/${route}`);

export function clientSetup(client: Client, facts: SetupFacts): string {
  const { command, args, env } = facts.launch;
  switch (client) {
    case 'hermes':
      return hermesSetup(facts.launch);
    case 'claude-code': {
      const variables = Object.entries(env).map(([name, value]) => `--env ${shellWord(`${name}=${value}`)}`);
      return `claude mcp add memdesk ${variables.join(' ')} -- \\\n  ${[command, ...args].map(shellWord).join(' ')}`;
    }
    case 'json':
      return JSON.stringify({ mcpServers: { memdesk: facts.launch } }, null, 2);
    case 'vscode':
      return JSON.stringify({ servers: { memdesk: { type: 'stdio', ...facts.launch } } }, null, 2);
    case 'codex':
      return [
        '[mcp_servers.memdesk]',
        `command = ${quoted(command)}`,
        `args = [${args.map(quoted).join(', ')}]`,
        '',
        '[mcp_servers.memdesk.env]',
        ...Object.entries(env).map(([name, value]) => `${name} = ${quoted(value)}`),
      ].join('\n');
    case 'curl':
      return curlSetup(facts);
  }
}

/** Hermes has a memory tool of its own, and its approval gate does not cover MCP tools. */
export function hermesLaunch(launch: Launch): Launch {
  return { ...launch, args: [...launch.args, '--search-only'] };
}

/** With `indent`, the entry alone, for a config that has mcp_servers already: a second one would hide the first. */
export function hermesSetup(launch: Launch, indent?: number): string {
  const { command, args, env } = hermesLaunch(launch);
  const entry = [
    'memdesk:',
    `  command: ${quoted(command)}`,
    '  args:',
    ...args.map((arg) => `    - ${quoted(arg)}`),
    '  env:',
    ...Object.entries(env).map(([name, value]) => `    ${name}: ${quoted(value)}`),
  ].map((line) => ' '.repeat(indent ?? 2) + line);
  return [...(indent === undefined ? ['mcp_servers:'] : []), ...entry].join('\n');
}

export function curlSetup({ origin, profile, token }: Omit<SetupFacts, 'launch'>): string {
  const commands = FIRST_CALLS.map((route) =>
    curlCommand('POST', `${origin}/api/v1${route.replace('{profile}', profile)}`, SAMPLE_BODIES[route]),
  );
  return [`TOKEN=${shellWord(token ?? 'paste-an-agent-token-here')}`, ...commands].join('\n\n');
}

/** Expects the token in the shell variable TOKEN. */
export function curlCommand(method: string, url: string, body?: unknown): string {
  const verb = method === (body === undefined ? 'GET' : 'POST') ? '' : `-X ${method} `;
  const data =
    body === undefined ? [] : ["-H 'Content-Type: application/json'", `-d ${shellWord(JSON.stringify(body))}`];
  return [`curl ${verb}${shellWord(url)}`, '-H "Authorization: Bearer $TOKEN"', ...data].join(' \\\n  ');
}

/** A JSON string is also a valid string in YAML and in TOML. */
function quoted(text: string): string {
  return JSON.stringify(text);
}

export function shellWord(text: string): string {
  return /^[\w@%+=:,./-]+$/.test(text) ? text : `'${text.replaceAll("'", `'\\''`)}'`;
}
