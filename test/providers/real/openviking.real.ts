import { afterAll, beforeAll, describe, expect, inject, test } from 'vitest';
import { installed } from '../../support/outside-tools';
import { createSandbox } from '../../support/sandbox';
import { moveAll, MOVED, QUESTION, roundTrip, SAID } from '../hermes-plugin';
import { freePort, sealed, startServer } from './servers';
import { expectHealthyAndEmpty, expectSearchAndDelete, vendorHome } from './vendor-home';
import { startVendorModel } from './vendor-model';

const ROOT_KEY = 'root-key-of-the-test-server';

/** The server lasts for the enclosing `describe`. */
function useServer(install, access) {
  const sandbox = createSandbox();
  const running = {};
  afterAll(() => sandbox.remove());
  beforeAll(async () => {
    const [model, port] = [await startVendorModel(), await freePort()];
    sandbox.onRemove(model.close);
    const openAi = { provider: 'openai', model: 'scripted', api_key: 'none' };
    const config = {
      server: { host: '127.0.0.1', port, ...access },
      storage: { workspace: sandbox.at('data') },
      embedding: { dense: { ...openAi, api_base: inject('embedder'), dimension: 1536 } },
      vlm: { ...openAi, api_base: model.url },
    };
    sandbox.write('ov.conf', JSON.stringify(config));
    Object.assign(running, { model, url: `http://127.0.0.1:${port}` });
    const options = { cwd: sandbox.root, env: { ...sandbox.env, ...sealed(model) } };
    const program = installed(install, 'bin/openviking-server');
    sandbox.onRemove(await startServer(program, ['--config', sandbox.at('ov.conf')], options, `${running.url}/health`));
  });
  return running;
}

describe("a release of Hermes's own time, with no key", () => {
  const server = useServer('openviking-earlier', {});

  test('entries go both ways', async () => {
    const home = vendorHome('openviking', server.model, { '.env': `OPENVIKING_ENDPOINT=${server.url}\n` });
    await expectHealthyAndEmpty(home);
    await roundTrip(home, home.plugin);
    await expectSearchAndDelete(home);
  });
});

describe('the current release, in trusted mode as Quick Local runs it', () => {
  const server = useServer('openviking', { auth_mode: 'trusted', root_api_key: ROOT_KEY });
  const cli = (user) => ({
    url: server.url,
    root_api_key: ROOT_KEY,
    account: 'default',
    user,
    actor_peer_id: 'hermes',
  });
  const config = (options) => `memory: {provider: openviking, openviking: {${options}}}`;

  test('Hermes recalls what we move, through a linked ovcli.conf', async () => {
    const home = vendorHome('openviking', server.model, {
      'config.yaml': config('use_ovcli_config: true, ovcli_config_path: ~/work.conf'),
      '../work.conf': cli('linked'),
    });
    await expectHealthyAndEmpty(home);
    await moveAll(home);
    const [english, chinese, stored] = await home.plugin.run(QUESTION, MOVED[1], home.plugin.storing(SAID));
    expect([english, chinese]).toEqual([expect.stringContaining(MOVED[0]), expect.stringContaining(MOVED[1])]);
    expect(await home.preview()).toBe(english);
    // This Hermes cannot store here at all. When it can, make this a round trip.
    expect(stored).toContain('reserved name');
    await expectSearchAndDelete(home);
  });

  test("Quick Local's own file is enough to move, search and delete", async () => {
    const files = { 'config.yaml': config('deployment: quick_local'), 'openviking/ovcli.conf': cli('default') };
    const home = vendorHome('openviking', server.model, files);
    await moveAll(home);
    await expectSearchAndDelete(home);
  });
});
