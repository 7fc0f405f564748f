import path from 'node:path';
import { Argument, Command as Commander, InvalidArgumentError, Option, type CommandOptions } from 'commander';
import type { z } from 'zod';
import { AppError } from '@/server/rules/errors';
import { TARGETS } from '@/server/rules/targets';
import { parseWholeNumber } from '@/server/rules/text';
import { openDesk, type Desk } from '@/server/services/access/desk';
import { openContext, type Context } from '@/server/services/context';
import { awaitOpenActions } from '@/server/services/memory/actions/journal';
import { chooseProfile } from '@/server/services/profiles/list-profiles';
import { commandPrefix } from './suggest';

export interface GlobalOptions {
  home?: string;
  profile?: string;
  json?: boolean;
}

/** What several commands take. */
export interface SharedOptions extends GlobalOptions {
  installDir?: string;
  yes?: boolean;
}

/** One run of one command. */
export interface Invocation<Options = unknown> {
  ctx: Context;
  options: Options & SharedOptions;
  /** The profile named by -p, or else the active one. Reading it throws if there is no such profile. */
  readonly profile: string;
  /** How a suggested command begins. */
  memdesk: string;
  /** Checks a service's input against its schema, as the API does. Of spread options, it keeps those that it names. */
  parse: <Schema extends z.ZodType>(schema: Schema, input: z.input<Schema>) => Promise<z.output<Schema>>;
  /** Prints the data with --json, and otherwise what `render` makes of it. */
  print: <Data>(data: Data, render: (data: Data, memdesk: string) => string) => void;
}

type Output<Options> = Pick<Invocation<Options>, 'options' | 'memdesk' | 'print'>;

/** After the invocation come the command's arguments, as commander has parsed them. */
type Action<Given> = (invocation: Given, ...args: never[]) => void | Promise<void>;

const TARGET_HELP = 'memory for MEMORY.md, user for USER.md';

export class Command extends Commander {
  override createCommand(name?: string): Command {
    return new Command(name);
  }

  /** One that starts with this command's name is shown after the names of its parents, and any other as it is. */
  examples(...examples: string[]): this {
    const shown = examples.map((example) =>
      this.parent && example.split(' ')[0] === this.name() ? `${fullName(this.parent)} ${example}` : example,
    );
    return this.addHelpText('after', `\nExamples:\n  $ ${shown.join('\n  $ ')}`);
  }

  /** An option or an argument that takes one of these values. */
  choice(usage: string, description: string, choices: readonly string[], fallback?: string): this {
    return usage.startsWith('-')
      ? this.addOption(new Option(usage, description).choices(choices).default(fallback))
      : this.addArgument(new Argument(usage, description).choices(choices));
  }

  target(description = TARGET_HELP): this {
    return this.choice('-t, --target <target>', description, TARGETS, 'memory');
  }

  targetWithoutDefault(description = TARGET_HELP): this {
    return this.choice('-t, --target <target>', description, TARGETS);
  }

  installDir(): this {
    return this.option('--install-dir <dir>', "Hermes's checkout, when it is outside the home").hook(
      'preAction',
      () => {
        if (this.opts<SharedOptions>().installDir?.trim() === '')
          throw wrongUsage('--install-dir must name a folder, but it is empty.');
      },
    );
  }

  yes(description = 'do not ask; required where there is no terminal'): this {
    return this.option('-y, --yes', description);
  }

  /** Opens the home, runs the action, and closes whatever the services opened. */
  run<Options>(action: Action<Invocation<Options>>): this {
    return this.action(async () => {
      const output = this.output<Options>();
      const { home, profile, installDir } = output.options;
      const ctx = openContext(home, process.env);
      try {
        await awaitOpenActions(ctx);
        // The context learns of it in the same way as a server's does.
        if (installDir) {
          const directory = installDir.startsWith('~') ? installDir : path.resolve(installDir);
          ctx.env = { ...ctx.env, MEMDESK_INSTALL_DIR: directory };
        }
        const invocation: Invocation<Options> = {
          ...output,
          ctx,
          get profile() {
            return chooseProfile(ctx, profile);
          },
          parse: async (schema, input) => (await import('@/server/services/schemas')).parseInput(schema, input),
        };
        await action(invocation, ...(this.processedArgs as never[]));
      } finally {
        await ctx.close();
      }
    });
  }

  /** Like `run`, for a command about memdesk itself, which works with no home too. */
  runOnDesk<Options>(action: Action<Output<Options> & { desk: Desk }>): this {
    return this.action(() =>
      action({ ...this.output<Options>(), desk: openDesk(process.env) }, ...(this.processedArgs as never[])),
    );
  }

  private output<Options>(): Output<Options> {
    const options = this.optsWithGlobals<Options & SharedOptions & object>();
    const memdesk = commandPrefix(options);
    return {
      options,
      memdesk,
      print: (data, render) =>
        void process.stdout.write(`${options.json ? JSON.stringify(data, null, 2) : render(data, memdesk)}\n`),
    };
  }
}

export function command(parent: Command, usage: string, description: string, options?: CommandOptions): Command {
  return parent.command(usage, options).description(description);
}

export function wholeNumber(value: string): number {
  const number = parseWholeNumber(value);
  if (number === undefined) throw new InvalidArgumentError('It must be a whole number.');
  return number;
}

export function wrongUsage(message: string): AppError {
  return new AppError('invalid_input', message);
}

function fullName(named: Commander): string {
  return named.parent ? `${fullName(named.parent)} ${named.name()}` : named.name();
}
