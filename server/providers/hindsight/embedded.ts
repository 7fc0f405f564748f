import path from 'node:path';
import { parseEnvText } from '@/server/hermes/env-file';
import { decodeLeniently } from '@/server/rules/encoding';
import { MAX_CONFIG_BYTES } from '@/server/rules/limits';
import { asRecord } from '@/server/rules/text';
import { sha256 } from '@/server/system/hash';
import { listNames, readBytes } from '@/server/system/read-file';
import { jsonValue, type Site } from '../site';

const FIRST_PORT = 8889;
const PORTS = 1000;

/** The address that `hindsight-embed` gives one of its profiles: the port on record, or else one from the name. */
export function embeddedEndpoint(site: Site, name: string): string {
  const folder = site.inUserHome('.hindsight', 'profiles');
  const files = listNames(folder).filter((file) => file.endsWith('.env'));
  const inFiles = files.map((file) => {
    const text = decodeLeniently(readBytes(path.join(folder, file), MAX_CONFIG_BYTES) ?? new Uint8Array());
    return { owner: path.basename(file, '.env'), port: Number(parseEnvText(text).HINDSIGHT_API_PORT) };
  });
  const profiles = jsonValue(site.jsonFile(path.join(folder, 'metadata.json')), 'profiles');
  const records = Object.entries(asRecord(profiles));
  const inMetadata = records.map(([owner, record]) => ({ owner, port: Number(asRecord(record).port) }));
  const taken = [...inFiles, ...inMetadata].filter(({ port }) => port > 0);

  const start = Number(BigInt(`0x${sha256(name)}`) % BigInt(PORTS));
  const inTurn = Array.from({ length: PORTS }, (_, step) => FIRST_PORT + ((start + step) % PORTS));
  const free = inTurn.find((candidate) => !taken.some(({ port }) => port === candidate));
  return `http://127.0.0.1:${taken.find(({ owner }) => owner === name)?.port ?? free}`;
}
