import fs from 'node:fs';
import { expect, it } from 'vitest';
import { registerCommands } from '@/server/cli/commands';
import { createProgram } from '@/server/cli/program';

const withDescendants = (command) => [command, ...command.commands.flatMap(withDescendants)];

async function allCommands() {
  const program = createProgram();
  await registerCommands(program, []);
  return withDescendants(program);
}

function helpOf(command) {
  let text = '';
  command.configureOutput({ writeOut: (part) => (text += part) }).outputHelp();
  return text;
}

/** The arguments of each `memdesk` line in a shell text, up to a comment, pipe or redirection. */
function callsIn(text) {
  return Array.from(text.matchAll(/(?:^ *(?:\$ )?|\| |\$\()memdesk ((?:"[^"]*"|'[^']*'|[^\n#|<>)])*)/gm), ([, line]) =>
    Array.from(line.matchAll(/(?:"[^"]*"|'[^']*'|\S)+/g), ([word]) => word.replace(/"([^"]*)"|'([^']*)'/g, '$1$2')),
  );
}

/** Parses each call with the real definitions, and runs nothing. */
async function refusedAmong(calls) {
  const refused = [];
  for (const args of calls) {
    const commands = await allCommands();
    for (const command of commands) {
      // A default command takes any unknown word, and only its action would refuse it.
      command.allowExcessArguments(false);
      if (command.commands.length === 0 || command._actionHandler) command.action(() => undefined);
    }
    await commands[0]
      .parseAsync(args, { from: 'user' })
      .catch((error) => refused.push(`${args.join(' ')}: ${error.message}`));
  }
  return refused;
}

it('gives an example for each command that takes something', async () => {
  const bare = (await allCommands())
    .filter((command) => command.registeredArguments.length + command.options.length > 0)
    .filter((command) => !helpOf(command).includes('Examples:'));
  expect(bare.map((command) => `${command.parent.name()} ${command.name()}`)).toEqual([]);
});

it('accepts each example in the help', async () => {
  const calls = (await allCommands()).flatMap((command) => callsIn(helpOf(command).split('Examples:')[1] ?? ''));
  expect(calls.length).toBeGreaterThan(50);
  expect(await refusedAmong(calls)).toEqual([]);
});

it('accepts each command in the docs', async () => {
  const pages = fs.readdirSync('docs').filter((name) => name.endsWith('.md'));
  const blocks = pages.flatMap(
    (name) => fs.readFileSync(`docs/${name}`, 'utf8').match(/```(sh|console)\n[^]*?```/g) ?? [],
  );
  const calls = blocks.flatMap(callsIn);
  expect(calls.length).toBeGreaterThan(50);
  expect(await refusedAmong(calls)).toEqual([]);
});

it('refuses a command or an option that does not exist', async () => {
  expect(await refusedAmong(callsIn('memdesk memory forget\nmemdesk memory list --all\nmemdesk nothing'))).toHaveLength(
    3,
  );
});
