import { z } from 'zod';
import { AppError } from '@/server/rules/errors';
import { parseJson } from '@/server/rules/text';

/** Gives the reader of a column that holds JSON. Its schema must accept whatever any release stored there. */
export function jsonColumn<Schema extends z.ZodType>(column: string, schema: Schema) {
  return (text: string): z.output<Schema> => {
    const { success, data } = schema.safeParse(parseJson(text));
    if (success) return data;
    const message = `A record in memdesk's database is damaged (${column}). Hermes's files are not affected.`;
    throw new AppError('data_record_unreadable', message, { column });
  };
}

const strings = z.array(z.string());

export const readSearchProfiles = jsonColumn('AgentPolicy.searchProfiles', strings);
export const readConfigKeys = jsonColumn('ConfigBackup.keys', strings);
export const readBatchSkills = jsonColumn(
  'RoomBatch.skills',
  z.array(z.object({ name: z.string(), category: z.string().optional(), content: z.string() })),
);
export const readToolCalls = jsonColumn(
  'AgentMessage.toolCalls',
  z.array(z.object({ id: z.string().nullable(), name: z.string(), arguments: z.string() })),
);
