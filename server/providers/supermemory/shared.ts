import { z } from 'zod';
import { maybe, maybeNumber, maybeText } from '../http';
import { bullets, section } from '../memories';
import type { Memory } from '../types';

export interface Scope {
  name: string;
  searchMode: string;
  recalled: number;
}

type Found = Pick<Memory, 'text' | 'score'>;

/** A memory, or a chunk of a document. A chunk cannot be deleted by itself. */
export const hit = z
  .object({
    id: z.string(),
    memory: maybeText,
    chunk: maybeText,
    similarity: maybeNumber,
    updatedAt: maybeText,
    system: maybe(z.object({ updatedAt: maybeText })),
  })
  .transform(({ id, memory, chunk, similarity, updatedAt, system }): Memory => ({
    id,
    text: memory ?? chunk ?? '',
    kind: memory === undefined ? 'chunk' : 'memory',
    score: similarity,
    createdAt: updatedAt ?? system?.updatedAt,
    deletable: memory !== undefined,
  }));
export const hits = z.object({ results: z.array(hit) });
const pagination = z.object({ totalItems: maybeNumber, totalPages: z.number() });

/** The reply to a request for one page of a list. */
export function listed(item: z.ZodType<Memory>, page: number) {
  return z.object({ memories: z.array(item), pagination }).transform(({ memories, pagination }) => {
    return { items: memories, total: pagination.totalItems, hasMore: page < pagination.totalPages };
  });
}

const facts = maybe(z.array(z.union([z.string(), z.object({ memory: z.string() }).transform(({ memory }) => memory)])));
export const profileReply = z.object({ profile: z.object({ static: facts, dynamic: facts }) });

const INTRODUCTION =
  'The following is background context from long-term memory. Use it silently when relevant. ' +
  'Do not force memories into the conversation.';

/** The sections that Hermes's plugin gives the model on a conversation's first turn. */
export function recallBlock({ profile }: z.output<typeof profileReply>, found: Found[], { recalled }: Scope): string {
  const lasting = (profile.static ?? []).slice(0, recalled);
  const recent = (profile.dynamic ?? []).filter((fact) => !lasting.includes(fact)).slice(0, recalled);
  const relevant = found
    .filter(({ text }) => text !== '' && !lasting.includes(text) && !recent.includes(text))
    .slice(0, recalled)
    .map(({ text, score }) => (score === undefined ? text : `[${Math.round(score * 100)}%] ${text}`));
  const sections = [
    section('## User Profile (Persistent)', bullets(lasting)),
    section('## Recent Context', bullets(recent)),
    section('## Relevant Memories', bullets(relevant)),
  ].filter(Boolean);
  if (sections.length === 0) return '';
  return `<supermemory-context>\n${INTRODUCTION}\n\n${sections.join('\n\n')}\n</supermemory-context>`;
}
