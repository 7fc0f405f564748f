import { orNothing } from '@/server/rules/errors';
import { asList } from '@/server/rules/text';
import { parseConfigExactly } from './config';
import { editConfigValue } from './config-edit';
import { ASSIGNMENT } from './env-file';
import { valueIn } from './yaml';

// An older config.yaml or .env, with today's memory provider and its settings carried into it.

const CONFIG = 'config.yaml';
const OTHER_NAMES = new Map([
  ['holographic', 'hermes-memory-store'],
  ['byterover', 'brv'],
]);

/** The provider that a config turns on, if it can be read. */
export function providerIn(config: string): string | undefined {
  const data = orNothing(() => parseConfigExactly(config, CONFIG));
  const name = valueIn(data, ['memory', 'provider']);
  return typeof name === 'string' && name !== '' && !listIn(data, 'disabled').includes(name) ? name : undefined;
}

/** Throws if the older config cannot be edited. */
export function keepProvider(file: string, then: string, now: string, provider: string): string {
  const names = [provider, OTHER_NAMES.get(provider) ?? provider];
  return file === CONFIG ? inConfig(then, now, provider, names) : inEnv(then, now, names);
}

function inConfig(then: string, now: string, provider: string, names: string[]): string {
  const [older, today] = [parseConfigExactly(then, CONFIG), parseConfigExactly(now, CONFIG)];
  const paths = [['memory', 'provider'], ...names.flatMap((name) => [['memory', name], ['plugins', name], [name]])];
  let text = paths.reduce((edited, path) => editConfigValue(edited, path, valueIn(today, path), CONFIG), then);
  for (const list of ['enabled', 'disabled']) {
    const wanted = listIn(today, list).includes(provider);
    if (listIn(older, list).includes(provider) === wanted) continue;
    const others = listIn(older, list).filter((name) => name !== provider);
    text = editConfigValue(text, ['plugins', list], wanted ? [...others, provider] : others, CONFIG);
  }
  return text;
}

function inEnv(then: string, now: string, names: string[]): string {
  const prefixes = names.map((name) => `${name.toUpperCase().replaceAll('-', '_')}_`);
  const isItsOwn = (name = '') => prefixes.some((prefix) => name.replace(/^HERMES_/, '').startsWith(prefix));
  const todays = new Map(
    [...now.matchAll(ASSIGNMENT)].filter(([, name]) => isItsOwn(name)).map(([line, name]) => [name, line]),
  );
  const kept = then.replace(ASSIGNMENT, (line, name: string) => todays.get(name) ?? line);
  for (const [, name] of then.matchAll(ASSIGNMENT)) todays.delete(name);
  const added = [...todays.values()].map((line) => `${line}\n`).join('');
  return added === '' || kept === '' || kept.endsWith('\n') ? kept + added : `${kept}\n${added}`;
}

function listIn(data: unknown, name: string): unknown[] {
  return asList(valueIn(data, ['plugins', name]));
}
