import fs from 'node:fs';
import { expect } from 'vitest';
import { listMemories } from '@/server/services/providers/memories';
import { moveToProvider } from '@/server/services/providers/move-to-provider';
import { MEMORY, store } from '../support/home';
import { findRealInstall, hermesPrograms } from '../support/real-hermes';
import { profile } from './setups';

export const MOVED = ['The boiler is serviced every October by Hale & Sons.', '我家的猫叫汤圆，今年三岁。'];
export const QUESTION = 'When is the boiler serviced?';
export const SAID = 'The spare key is under the third flower pot.';

/** The tool with which the agent stores a text in each provider. */
const STORE_CALLS = {
  holographic: (content) => ['fact_store', { action: 'add', content }],
  honcho: (conclusion) => ['honcho_conclude', { conclusion }],
  hindsight: (content) => ['hindsight_retain', { content }],
  mem0: (content) => ['mem0_add', { content }],
  supermemory: (content) => ['supermemory_store', { content }],
  openviking: (content) => ['viking_remember', { content }],
  retaindb: (content) => ['retaindb_remember', { content }],
  byterover: (content) => ['brv_curate', { content }],
};

// As the agent starts a provider for a chat in the terminal. Some plugins recall only in the background, for the next turn.
const DRIVER = `
import os, threading
from hermes_cli.env_loader import load_hermes_dotenv
from plugins.memory import load_memory_provider
load_hermes_dotenv()
exec(given.get("before", ""))
def start(session):
    plugin = load_memory_provider(given["provider"])
    assert plugin.is_available()
    plugin.initialize(session, platform="cli", hermes_home=os.environ["HERMES_HOME"], agent_context="primary",
                      agent_identity="default", agent_workspace="hermes")
    return plugin
def settle(plugin):
    for value in list(vars(plugin).values()):
        for thread in value if isinstance(value, list) else [value]:
            if isinstance(thread, threading.Thread): thread.join(60)
result = []
for index, step in enumerate(given["steps"]):
    plugin = start(f"chat{index}")
    settle(plugin)
    if isinstance(step, str):
        recalled = plugin.prefetch(step)
        if not recalled:
            plugin.queue_prefetch(step)
            settle(plugin)
            recalled = plugin.prefetch(step)
        result.append(recalled)
    else:
        result.append(plugin.handle_tool_call(*step))
    plugin.shutdown()`;

/** Hermes's own plugin, on a home whose config names the provider. */
export function realPlugin(home, provider, { before, ...install } = {}) {
  fs.rmSync(home.at('plugins'), { recursive: true, force: true });
  fs.symlinkSync(findRealInstall(), home.at('hermes-agent'));
  fs.appendFileSync(home.at('config.yaml'), '\nsecurity: {allow_lazy_installs: false}\n');
  const { python } = hermesPrograms(home, install);
  /** Each step is a new chat: a message, which gives what is recalled for it, or a tool call, which gives its result. */
  const run = (...steps) => python(DRIVER, { provider, steps, before });
  return { run, storing: STORE_CALLS[provider] };
}

export async function moveAll(home, entries = MOVED) {
  home.write(MEMORY, store('Stays.', ...entries));
  await moveToProvider(home.ctx, { profile, target: 'memory', entries });
  expect(home.read(MEMORY)).toBe('Stays.');
}

export async function listed({ ctx }) {
  return (await listMemories(ctx, { profile, limit: 100 })).items.map(({ text }) => text).join('\n');
}

/** We move entries, and Hermes's plugin recalls them. It stores one, and we show it. Gives its recall for `QUESTION`. */
export async function roundTrip(home, plugin) {
  await moveAll(home);
  const [english, chinese, stored] = await plugin.run(QUESTION, MOVED[1], plugin.storing(SAID));
  expect(english).toContain(MOVED[0]);
  expect(chinese).toContain(MOVED[1]);
  expect(stored).not.toMatch(/"error"/);
  await expect.poll(() => listed(home)).toContain(SAID);
  return english;
}
