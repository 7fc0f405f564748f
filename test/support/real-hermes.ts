import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify, stripVTControlCharacters } from 'node:util';
import { HERMES_LAUNCHER, HERMES_PYTHON } from '../../scripts/hermes.mjs';
import { startScriptedModel } from './scripted-model';

export { calling } from './scripted-model';

const PATIENCE_MS = 110_000;

/** Aims Hermes at the scripted model, and keeps it from downloading anything. */
function scriptedConfig(url) {
  return `model:
  provider: custom
  default: scripted
  base_url: ${url}
  api_key: none
  context_length: 128000
security:
  tirith_enabled: false
  allow_lazy_installs: false
model_catalog:
  enabled: false
`;
}

/** The folder that holds the real Hermes's modules, for naming it as the install. */
export function findRealInstall() {
  const lib = path.resolve(HERMES_PYTHON, '../../lib');
  return path.join(lib, fs.readdirSync(lib)[0], 'site-packages');
}

/** The real Hermes's programs on a sandbox's home. Each call rejects if the program fails. */
export function hermesPrograms(sandbox, { launcher = HERMES_LAUNCHER, interpreter = HERMES_PYTHON } = {}) {
  const env = () => ({ ...sandbox.env, HERMES_HOME: sandbox.home, LANG: 'C.UTF-8', TERM: 'xterm' });
  async function execute(program, args, input) {
    const running = promisify(execFile)(program, args, { cwd: sandbox.root, env: env(), maxBuffer: 2 ** 28 });
    running.child.stdin.end(input);
    return (await running).stdout;
  }
  return {
    launcher,
    env,
    /** What `hermes ARGS` prints. */
    run: (...args) => execute(launcher, args),
    /** Runs Python beside Hermes's modules. The code reads `given`, and what it puts in `result` comes back. */
    async python(code, given = null) {
      const script = `import json, sys\ngiven, result = json.load(sys.stdin), None\n${code}\nprint()\nprint(json.dumps(result))`;
      const printed = await execute(interpreter, ['-c', script], JSON.stringify(given));
      return JSON.parse(printed.trimEnd().split('\n').at(-1));
    },
  };
}

/** The real Hermes, with a scripted model. It appends what it needs to the sandbox's config.yaml. */
export async function addHermes(sandbox, { configure = true, ...install } = {}) {
  const model = await startScriptedModel();
  sandbox.onRemove(() => model.close());
  if (configure) fs.appendFileSync(sandbox.at('config.yaml'), scriptedConfig(model.url));
  const programs = hermesPrograms(sandbox, install);
  return {
    ...programs,
    model,
    /** A chat of one turn. Gives the model's last request: its `prompt`, `tools` and any `toolResult`. */
    async turn(text, ...args) {
      const before = model.turns.length;
      const printed = await programs.run('chat', '-Q', '-q', text, ...args);
      if (model.turns.length === before) throw new Error(`Hermes never asked the model:\n${printed}`);
      return model.turns.at(-1);
    },
    openChat: (...args) => openChat(sandbox, programs, model, args),
  };
}

/** `hermes chat` at a pseudo-terminal. */
async function openChat(sandbox, { launcher, env }, model, args) {
  const relay = path.join(import.meta.dirname, 'relay-terminal.py');
  const child = spawn(HERMES_PYTHON, [relay, launcher, 'chat', ...args], { cwd: sandbox.root, env: env() });
  const closed = once(child, 'close');
  let screen = '';
  let seen = 0;
  child.stdout.setEncoding('utf8').on('data', (text) => (screen += text));
  const shownSince = (offset) => stripVTControlCharacters(screen.slice(offset));

  async function until(what, holds) {
    for (const deadline = Date.now() + PATIENCE_MS; !holds(); await sleep(50)) {
      if (Date.now() > deadline || child.exitCode !== null)
        throw new Error(`The chat never showed ${what}:\n${shownSince(0).slice(-3000)}`);
    }
  }
  /** Waits for a text that appears after the last thing typed. */
  const waitFor = (text) => until(text, () => shownSince(seen).includes(text));
  const press = (keys) => {
    seen = screen.length;
    child.stdin.write(keys);
  };
  /** Types a line. Enter goes by itself, or Hermes takes it for part of a paste. */
  async function type(text) {
    press(text);
    await until('what was typed', () => screen.length > seen);
    await sleep(500);
    press('\r');
  }

  await waitFor('❯');
  const pid = Number.parseInt(screen);
  async function kill() {
    if (child.exitCode === null) process.kill(pid, 'SIGKILL');
    await closed;
  }
  sandbox.onRemove(kill);
  return {
    pid,
    type,
    press,
    waitFor,
    kill,
    /** Sends a message, waits for the reply, and gives the model's last request. */
    async say(text) {
      const before = model.turns.length;
      await type(text);
      await until('a reply', () => model.turns.length > before && model.turns.at(-1).reply !== undefined);
      await until('the reply', () => /(Noted\.|RESULT)[^]*❯/.test(shownSince(seen)));
      return model.turns.at(-1);
    },
    async exit() {
      await type('/exit');
      await closed;
    },
  };
}
