export const CONTEXT_KINDS = ['summary', 'skill', 'channel'] as const;

/** What somebody said, apart from what Hermes wrapped around it. */
export interface Unwrapped {
  text: string;
  context?: { kind: (typeof CONTEXT_KINDS)[number]; text: string };
}

const SUMMARY_START = /^\s*(?:\[CONTEXT COMPACTION|\[CONTEXT SUMMARY\]:)/;
const SUMMARY_END = /^--- END OF CONTEXT SUMMARY.*$/m;
const PRIOR_START = /^\s*\[PRIOR CONTEXT[^\]\n]*\]/;
const PRIOR_END = /^\[END OF PRIOR CONTEXT[^\]\n]*\]?/m;
const SKILL_START = /^\[IMPORTANT: The user has invoked the (?:"([^"\n]*)")?/;
const SKILL_INSTRUCTION = 'alongside the skill invocation:';
const NEW_MESSAGE = '\n\n[New message]\n';

export function unwrap(role: string, content: string): Unwrapped {
  if (role === 'tool' || !content.includes('[')) return { text: content };
  const wrapped =
    unwrapSummary(content) ?? (role === 'user' ? (unwrapSkill(content) ?? unwrapChannel(content)) : undefined);
  return wrapped ?? { text: content };
}

function unwrapSummary(content: string): Unwrapped | undefined {
  const priorEnd = PRIOR_END.exec(content);
  const said = priorEnd ? content.slice(0, priorEnd.index).replace(PRIOR_START, '') : '';
  if (!priorEnd && !SUMMARY_START.test(content)) return undefined;
  const rest = priorEnd ? content.slice(priorEnd.index + priorEnd[0].length) : content;
  const end = SUMMARY_END.exec(rest);
  const after = end ? rest.slice(end.index + end[0].length) : '';
  const text = [said.trim(), after.trim()].filter(Boolean).join('\n\n');
  return { text, context: { kind: 'summary', text: rest.slice(0, end?.index).trim() } };
}

/** Shown as it was typed: "/skill what to do". */
function unwrapSkill(content: string): Unwrapped | undefined {
  const start = SKILL_START.exec(content);
  if (!start) return undefined;
  const marker = content.lastIndexOf(SKILL_INSTRUCTION);
  const instruction =
    marker === -1 ? '' : content.slice(marker + SKILL_INSTRUCTION.length).split('\n\n[Runtime note:')[0];
  const text = [start[1] && `/${start[1]}`, instruction?.trim()].filter(Boolean).join(' ');
  return { text, context: { kind: 'skill', text: content } };
}

function unwrapChannel(content: string): Unwrapped | undefined {
  const marker = content.lastIndexOf(NEW_MESSAGE);
  if (marker === -1) return undefined;
  return {
    text: content.slice(marker + NEW_MESSAGE.length),
    context: { kind: 'channel', text: content.slice(0, marker) },
  };
}
