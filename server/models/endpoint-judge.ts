import { z } from 'zod';
import { checkExactly } from '@/server/rules/meaning/exact';
import { inOrder, RELATIONS, type Judge, type Judgement, type Question } from '@/server/rules/meaning/judge';
import { askWords } from '@/server/rules/meaning/words';
import type { Endpoint } from './endpoint';

const QUESTIONS_A_CALL = 40;
const MAX_TEXTS = 80;

const JUDGING = `You compare statements with notes from an assistant's memory. In a statement, "I" is the user.
For each statement, look only at the notes whose numbers it lists, and pick the one that bears on it most.
"holds": the note says all that the statement says, in any words or language.
"contradicts": the note gives another value for the very same thing, so both cannot be true.
"neither": no note does. A like fact about another person or thing is "neither". Say "unsure" if you cannot tell.
Reply with JSON only, one answer for each statement, in order:
{"answers":[{"relation":"holds","note":0,"quote":"the part of the note that you went by"}]}`;

const TIGHTENING = `Rewrite each note from an assistant's memory in fewer characters, in the note's own language.
Keep every fact, number, name, path, negation and list item. Give null for a note that cannot be shorter.
Reply with JSON only, one for each note, in order: {"notes":["..."]}`;

const answer = z.object({ relation: z.enum(RELATIONS), note: z.number().nullish(), quote: z.string().nullish() });

export function endpointJudge(endpoint: Endpoint): Judge {
  return {
    async ask(questions) {
      const byWords = questions.map((question) => ({ question, judgements: askWords(question) }));
      const open = byWords.filter(
        ({ question, judgements }) => judgements[0]?.relation !== 'holds' && question.texts.length > 0,
      );
      for (let start = 0; start < open.length; start += QUESTIONS_A_CALL) {
        const batch = open.slice(start, start + QUESTIONS_A_CALL);
        const narrowed = batch.map(({ question, judgements }) => {
          const texts = [...new Set([...judgements.map(({ text }) => text), ...question.texts])].slice(0, MAX_TEXTS);
          return { ...question, texts };
        });
        const answers = await askModel(endpoint, narrowed);
        batch.forEach((item, at) => {
          const picked = answers[at];
          const others = item.judgements.filter(({ text }) => text !== picked?.text);
          const overruled = others.map((other): Judgement =>
            other.relation === 'unsure' ? { ...other, relation: 'neither' } : other,
          );
          item.judgements = inOrder([...(picked ? [picked] : []), ...overruled]);
        });
      }
      return byWords.map(({ judgements }) => judgements);
    },
  };
}

/** A shorter wording for each entry, where the model has one. Nothing here has been checked against the entry. */
export async function tighten(endpoint: Endpoint, entries: readonly string[]): Promise<(string | null)[]> {
  const reply = z.object({ notes: z.array(z.string().nullable()).length(entries.length) });
  return (await endpoint.ask(TIGHTENING, { notes: entries }, reply)).notes;
}

export async function askModel(endpoint: Endpoint, questions: readonly Question[]): Promise<(Judgement | undefined)[]> {
  const notes = [...new Set(questions.flatMap(({ texts }) => texts))];
  const data = {
    notes: notes.map((text, number) => ({ number, text })),
    statements: questions.map(({ statement: text, texts }) => ({
      text,
      notes: texts.map((one) => notes.indexOf(one)),
    })),
  };
  const reply = z.object({ answers: z.array(answer).length(questions.length) });
  const { answers } = await endpoint.ask(JUDGING, data, reply);
  return questions.map((question, at) => {
    const { relation = 'neither', note, quote } = answers[at] ?? {};
    const text = notes[note ?? -1];
    if (text !== undefined && question.texts.includes(text)) {
      const clause = quote && text.includes(quote) ? quote : text;
      return checkExactly({ text, relation, clause, closeness: 1 }, question);
    }
    if (relation === 'neither' || relation === 'unsure') return undefined;
    throw endpoint.failure('its answer names a note that it was not given');
  });
}
