import path from 'node:path';

/** The local models are downloaded once for all tests and benchmarks, with this machine's own settings for the network. */
export function modelsEnv(): Record<string, string | undefined> {
  const network = Object.entries(process.env).filter(([name]) =>
    /^(HF_ENDPOINT|NODE_EXTRA_CA_CERTS|npm_config_registry|https?_proxy)$/i.test(name),
  );
  const folder =
    process.env.MEMDESK_MODELS ?? path.resolve(import.meta.dirname, '../../node_modules/.cache/memdesk-models');
  return { ...Object.fromEntries(network), MEMDESK_MODELS: folder };
}
