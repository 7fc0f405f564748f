import type { Tool } from '@modelcontextprotocol/server';
import { z } from 'zod';
import { toProblem } from '@/server/rules/errors';
import { callMemoryTool } from '@/server/services/agents/memory-tool';
import { callSearchTool } from '@/server/services/agents/search/search-tool';
import { defineTool, listTools } from '@/server/services/agents/tool-definitions';
import type { Context } from '@/server/services/context';
import { recallForAgent } from '@/server/services/providers/recall';
import { parseInput } from '@/server/services/schemas';
import { messageFields, sessionDetails } from '@/server/services/sessions/recorded/schemas';
import type { Connection } from './connection';

export interface ToolAnswer {
  success: boolean;
}

interface Handler {
  readOnly: boolean;
  run(connection: Connection, args: Record<string, unknown>): Promise<ToolAnswer>;
}

const startArguments = sessionDetails.extend({
  resume: z.string().optional().describe("An earlier session's id, to go on in it with its own snapshot."),
});

const SESSION_TOOLS = [
  defineTool(
    'session_start',
    'Call this first in every conversation. It ends the previous session, starts one, and returns "snapshot": ' +
      'what you know from earlier sessions. The snapshot stays frozen until you call this again.',
    startArguments,
  ),
  defineTool(
    'session_append',
    'Record turns of this conversation, so that session_search can find them later. Send each turn once. ' +
      'Your memory calls are recorded for you.',
    z.object({ messages: z.array(messageFields.pick({ role: true, content: true })) }),
  ),
];

const HANDLERS: Record<string, Handler> = {
  memory: {
    readOnly: false,
    async run(connection, args) {
      const result = await callMemoryTool(connection.ctx, connection.profile, args);
      // The write has happened, so a failure to note it must not be reported as a failure to write.
      await connection.recordCall('memory', args, result).catch((error: unknown) => {
        process.stderr.write(`The memory call was not added to the transcript: ${toProblem(error).message}\n`);
      });
      return result;
    },
  },
  session_search: { readOnly: true, run: ({ ctx, profile }, args) => callSearchTool(ctx, profile, args) },
  recall: { readOnly: true, run: ({ ctx, profile }, args) => recallForAgent(ctx, { ...args, profile }) },
  session_start: {
    readOnly: false,
    async run(connection, args) {
      const given = Object.entries(args).filter(([, value]) => value !== null && value !== '');
      const { resume, ...details } = parseInput(startArguments, Object.fromEntries(given));
      const { id, snapshot } = await (resume ? connection.resume(resume) : connection.start(details));
      return { success: true, id, snapshot };
    },
  },
  session_append: {
    readOnly: false,
    run: async (connection, args) => ({ success: true, ...(await connection.append(args)) }),
  },
};

export function findHandler(name: string, searchOnly: boolean): Handler | undefined {
  if (searchOnly && name !== 'session_search') return undefined;
  return Object.hasOwn(HANDLERS, name) ? HANDLERS[name] : undefined;
}

/** Read afresh each time, because the owner can turn memory off while a client runs. */
export function offeredTools(ctx: Context, profile: string, searchOnly: boolean): Tool[] {
  return [...listTools(ctx, { profile }).tools, ...SESSION_TOOLS].flatMap((tool) => {
    const handler = findHandler(tool.name, searchOnly);
    if (!handler) return [];
    return { ...tool, annotations: { readOnlyHint: handler.readOnly, destructiveHint: tool.name === 'memory' } };
  });
}
