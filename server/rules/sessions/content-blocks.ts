import { isRecord } from '../text';

type Fields = Record<string, unknown>;

/**
 * Some APIs put tool calls and their results among a message's content parts. This gives them the places that they
 * have in chat completions, so that a result is not taken for something the user said.
 */
export function liftToolBlocks(message: Fields): Fields[] {
  if (!Array.isArray(message.content)) return [message];
  const parts: unknown[] = message.content;
  const ofType = (type: string) => parts.filter(isRecord).filter((part) => part.type === type);
  const [calls, results] = [ofType('tool_use'), ofType('tool_result')];
  const content = parts.filter((part) => !(isRecord(part) && (calls.includes(part) || results.includes(part))));
  const answers = results.map((result) => ({
    role: 'tool',
    content: result.content ?? '',
    tool_call_id: result.tool_use_id,
    timestamp: message.timestamp,
  }));
  if (calls.length > 0) {
    const toolCalls = calls.map(({ id, name, input }) => ({ id, name, arguments: input }));
    return [...answers, { ...message, content, tool_calls: toolCalls }];
  }
  return answers.length > 0 && content.length === 0 ? answers : [...answers, { ...message, content }];
}
