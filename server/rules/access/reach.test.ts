import { expect, it } from 'vitest';
import { checkAllowedHost, planReach } from './reach';

const OWN = ['192.0.2.7', '2001:db8::7'];
const plan = (host, ...allowHost) => planReach({ host, port: 4747, allowHost }, OWN);

it('is loopback alone by default', () => {
  expect(plan('127.0.0.1', '')).toMatchObject({ origin: 'http://127.0.0.1:4747', addresses: [], secureNames: [] });
  expect(new Set(plan('127.0.0.1').names)).toEqual(new Set(['127.0.0.1', 'localhost', '[::1]']));
});

it.each([
  ['127.0.0.1', ['Desk.Example'], ['https://desk.example']],
  [
    '127.0.0.1',
    ['desk.example:8443', 'http://localhost:9000/'],
    ['https://desk.example:8443', 'http://localhost:9000'],
  ],
  ['127.0.0.1', ['书桌.example'], [new URL('https://书桌.example').origin]],
  ['192.0.2.7', ['attic'], ['http://attic:4747', 'http://192.0.2.7:4747']],
  ['0.0.0.0', ['https://desk.example'], ['https://desk.example', 'http://192.0.2.7:4747']],
  ['::', [], ['http://192.0.2.7:4747', 'http://[2001:db8::7]:4747']],
])('on %s with %j is reached at %j', (host, allowed, addresses) => {
  expect(plan(host, ...allowed).addresses).toEqual(addresses);
});

it('takes only a stated https:// for certain', () => {
  expect(plan('127.0.0.1', 'guessed.example', 'https://stated.example').secureNames).toEqual(['stated.example']);
});

it.each([
  '',
  '*',
  '*.example',
  'a b',
  'https://desk.example/memdesk',
  'ftp://desk.example',
  'me@desk.example',
  'a:99999',
])('refuses to allow %j', (value) => expect(() => checkAllowedHost(value)).toThrow('is no host to allow'));
