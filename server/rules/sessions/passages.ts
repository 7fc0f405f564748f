import { MEMORY_TOOL, memoryCallText, readMemoryCall } from './memory-call';
import type { StoredMessage } from './stored';
import { unwrap } from './unwrap';

/** What a search can be narrowed to. `memory` is the text of a call to that tool. */
export const SEARCH_ROLES = ['user', 'assistant', 'memory', 'tool'] as const;
export type SearchRole = (typeof SEARCH_ROLES)[number];

const MAX_TOOL_OUTPUT_CHARS = 8192;

interface Passage {
  role: SearchRole;
  text: string;
}

/** The searchable texts of a message. A summary or an embedded skill only repeats what is found elsewhere. */
export function passagesOf({ role, content, toolCalls = [] }: StoredMessage): Passage[] {
  if (role === 'tool') return content === '' ? [] : [{ role, text: content.slice(0, MAX_TOOL_OUTPUT_CHARS) }];
  if (role !== 'user' && role !== 'assistant') return [];
  const { text, context } = unwrap(role, content);
  const calls = toolCalls.filter((call) => call.name === MEMORY_TOOL);
  const passages: Passage[] = [
    { role, text: context?.kind === 'channel' ? `${context.text}\n${text}` : text },
    { role: 'memory', text: calls.map((call) => memoryCallText(readMemoryCall(call.arguments))).join('\n') },
  ];
  return passages.filter((passage) => passage.text !== '');
}
