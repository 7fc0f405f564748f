import assert from 'node:assert/strict';
import fs from 'node:fs';
import { isDeepStrictEqual } from 'node:util';
import type { HistoryPage } from '@/server/services/memory/history/schemas';
import { faultAt } from '@/test/support/faults';
import { add, staged } from '@/test/support/pending';
import { MEMORY, USER, type Sandbox, type Server } from '@/test/support/sandbox';

/** An action on two new facts. The second always ends up in USER.md. */
interface Plan {
  from: string[];
  to: string[];
  args: string[];
  input?: object;
}

const MOST_STEPS = 14;

/** The soak's actions of several steps, and their undos. Each is a command, killed before a random rename or removal. */
export function soakActions(sandbox: Sandbox, server: Server) {
  const counts = { actions: 0, undos: 0, actionsKilled: 0, undosKilled: 0 };
  const lastSeen = new Map<number, string[]>();
  const factsOf = (round: number) => [`fact ${round}a;`, `fact ${round}b;`] as const;
  const idsOf = (round: number) => ['a', 'b'].map((half) => `f${String(round).padStart(6, '0')}${half}`);

  function placesOf(round: number): string[] {
    const queue = idsOf(round).map((id) => `pending/memory/${id}.json`);
    const files = { memory: [MEMORY], user: [USER], skill: [`skills/skill-${round}/SKILL.md`], queue };
    const holds = (fact: string, file: string) => fs.existsSync(sandbox.at(file)) && sandbox.read(file).includes(fact);
    return factsOf(round).map((fact) =>
      Object.entries(files)
        .flatMap(([place, names]) => (names.some((name) => holds(fact, name)) ? place : []))
        .join(' and '),
    );
  }

  async function prepare(round: number): Promise<Plan> {
    const [first, second] = factsOf(round);
    if (round % 4 === 0) {
      const input = { format: 'memdesk-memory', version: 1, stores: { memory: [first], user: [second] } };
      return { from: ['', ''], to: ['memory', 'user'], args: ['memory', 'import', '-'], input };
    }
    if (round % 4 === 1) {
      const [one = '', other = ''] = idsOf(round);
      const records = { ...staged(one, add(first)), ...staged(other, add(second, 'user')) };
      for (const [name, content] of Object.entries(records)) sandbox.write(name, content);
      return { from: ['queue', 'queue'], to: ['memory', 'user'], args: ['pending', 'approve', one, other] };
    }
    await server.api('PATCH', '/profiles/default/memory/memory', {
      operations: [first, second].map((content) => ({ action: 'add', content })),
    });
    const from = ['memory', 'memory'];
    if (round % 4 === 2) {
      return { from, to: ['user', 'user'], args: ['memory', 'move', first, second, '--to-target', 'user'] };
    }
    const input = { skills: [{ entry: first, name: `skill-${round}`, description: 'Use it.' }], move: [second] };
    return { from, to: ['skill', 'user'], args: ['room', 'apply', '--file', '-'], input };
  }

  async function readHistory(): Promise<HistoryPage> {
    return (await server.api('GET', '/profiles/default/history?limit=200')).body as HistoryPage;
  }

  /** Whether it was killed. The reads afterwards settle whatever it left half done. */
  async function runAndMaybeKill(args: string[], input?: object): Promise<boolean> {
    const { nodeArgs, env } = faultAt(sandbox.root, Math.ceil(Math.random() * MOST_STEPS));
    const options = { nodeArgs, env: { ...env, FAULT_CALLS: 'rename,link,rm,unlink' }, input: JSON.stringify(input) };
    const { code, signal, stderr } = await sandbox.cli(args, options);
    assert.ok(signal !== null || code === 0, `${args.join(' ')}: ${stderr}`);
    await server.api('GET', '/profiles/default/pending');
    await readHistory();
    return signal !== null;
  }

  async function step(): Promise<void> {
    const round = ++counts.actions;
    const { from, to, args, input } = await prepare(round);
    const killed = await runAndMaybeKill(args, input);
    counts.actionsKilled += Number(killed);
    // A bulk approval that is cut short keeps the approvals that it made, and leaves the rest waiting.
    const cutShort = from[0] === 'queue' ? [from, ['memory', 'queue']] : [from];
    const acted = assertOneOf(round, killed ? [to, ...cutShort] : [to]);
    if (isDeepStrictEqual(acted, from) || Math.random() < 0.2) return;

    const change = (await readHistory()).revisions.find(
      ({ cause, changes, also }) =>
        ['import', 'approval', 'move', 'make_room'].includes(cause) &&
        JSON.stringify([changes, also]).includes(factsOf(round)[0]),
    );
    assert.ok(change, `${args.join(' ')} is not in the history.`);
    const undoKilled = await runAndMaybeKill(['memory', 'undo', String(change.id)]);
    counts.undos++;
    counts.undosKilled += Number(undoKilled);
    assertOneOf(round, undoKilled ? [from, acted] : [from]);
  }

  function assertOneOf(round: number, allowed: string[][]): string[] {
    const places = placesOf(round);
    const message = `The facts of round ${round} are in ${JSON.stringify(places)}, not in ${JSON.stringify(allowed)}.`;
    assert.ok(
      allowed.some((state) => isDeepStrictEqual(state, places)),
      message,
    );
    lastSeen.set(round, places);
    return places;
  }

  return { counts, step, assertAllStayed: () => lastSeen.forEach((places, round) => assertOneOf(round, [places])) };
}
