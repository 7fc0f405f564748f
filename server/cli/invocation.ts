import type { Command } from 'commander';
import type { z } from 'zod';
import { openDesk, type Desk } from '@/server/services/access/desk';
import { openContext, type Context } from '@/server/services/context';
import { awaitOpenActions } from '@/server/services/memory/actions/journal';
import { chooseProfile } from '@/server/services/profiles/list-profiles';

export interface GlobalOptions {
  home?: string;
  profile?: string;
  json?: boolean;
}

/** One run of one command. */
export interface Invocation<Options = unknown> {
  ctx: Context;
  options: Options & GlobalOptions;
  args: string[];
  /** The profile named by -p, or else the active one. */
  profile: () => string;
  /** Checks a service's input against its schema, as the API does. */
  parse: <Schema extends z.ZodType>(schema: Schema, input: z.input<Schema>) => Promise<z.output<Schema>>;
  /** Prints the data with --json, and otherwise what `render` makes of it. */
  print: <Data>(data: Data, render: (data: Data) => string) => void;
}

/** Wraps a command's action: opens the home, runs, and closes whatever the services opened. */
export function action<Options>(run: (invocation: Invocation<Options>) => void | Promise<void>) {
  return async (...parameters: unknown[]): Promise<void> => {
    const command = parameters.at(-1) as Command;
    const options = command.optsWithGlobals<Options & GlobalOptions & object>();
    const ctx = openContext(options.home, process.env);
    try {
      await awaitOpenActions(ctx);
      await run({
        ctx,
        options,
        args: command.processedArgs.flat().flatMap((value) => (value === undefined ? [] : String(value))),
        profile: () => chooseProfile(ctx, options.profile),
        parse: async (schema, input) => (await import('@/server/services/schemas')).parseInput(schema, input),
        print: printer(options),
      });
    } finally {
      await ctx.close();
    }
  };
}

/** Like `action`, for a command about memdesk itself, which works with no home too. */
export function deskAction<Options>(
  run: (invocation: Pick<Invocation<Options>, 'options' | 'args' | 'print'> & { desk: Desk }) => void | Promise<void>,
) {
  return async (...parameters: unknown[]): Promise<void> => {
    const command = parameters.at(-1) as Command;
    const options = command.optsWithGlobals<Options & GlobalOptions & object>();
    await run({ desk: openDesk(process.env), options, args: command.args, print: printer(options) });
  };
}

function printer({ json }: GlobalOptions): Invocation['print'] {
  return (data, render) => void process.stdout.write(`${json ? JSON.stringify(data, null, 2) : render(data)}\n`);
}

/** Progress and warnings go to standard error, so that standard output stays data. */
export function note(message: string): void {
  process.stderr.write(`${message}\n`);
}
