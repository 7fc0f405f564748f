import { clausesOf, headingOf } from '@/server/rules/meaning/clauses';
import { checkExactly } from '@/server/rules/meaning/exact';
import { parse, shareIn } from '@/server/rules/meaning/fact';
import { inOrder, type Judge, type Judgement, type Question, type Relation } from '@/server/rules/meaning/judge';
import { inThirdPerson } from '@/server/rules/meaning/third-person';
import { askWords } from '@/server/rules/meaning/words';
import type { LocalModels } from './local-models';

/** The least chance at which the model is believed. A false "holds" costs a fact, and "unsure" a glance. */
const CHANCE = { holds: 0.85, holdsRunnerUp: 0.97, holdsRewrite: 0.5, mayHold: 0.5, contradicts: 0.7 };
/** The model finds contradictions between any two strangers, so those count only between close sentences. */
const CLOSENESS = { judged: 0.35, mayHold: 0.85, contradicts: 0.55, surveyed: 0.55, runnerUpGap: 0.15 };
/** How much shared words add to the closeness of two embeddings, which blur names and numbers. */
const WORD_WEIGHT = 0.3;
const SURVEYED_PAIRS = 36;
/** A store at Hermes's limit has some tens of entries. Of more, those that share most words are read. */
const MAX_TEXTS = 80;

/** Embeddings pick the closest sentences, and only those are judged. What words can show is not asked again. */
export function localJudge(models: LocalModels): Judge {
  return {
    async ask(questions) {
      const open = [];
      for (const question of questions) {
        const shown = askWords(question).filter(({ relation }) => relation === 'holds' || relation === 'contradicts');
        const isSettled = shown[0]?.relation === 'holds';
        open.push({ question, shown, sentences: isSettled ? [] : await rankSentences(models, question) });
      }
      const surveyed = open.flatMap(({ sentences }) => sentences[0]?.closeness ?? []).sort((a, b) => b - a);
      const surveyFloor = Math.max(CLOSENESS.surveyed, surveyed[SURVEYED_PAIRS - 1] ?? 0);
      const answers = [];
      for (const { question, shown, sentences } of open) {
        const floor = question.kind === 'survey' ? surveyFloor : CLOSENESS.judged;
        const judged = shown.length > 0 ? [] : await judgeClosest(models, question, sentences, floor);
        const near = sentences.filter(({ closeness }) => closeness >= CLOSENESS.judged);
        const all = [...shown, ...inOrder(judged), ...near];
        answers.push(inOrder(all.filter(({ text }, at) => all.findIndex((other) => other.text === text) === at)));
      }
      return answers;
    },
  };
}

async function rankSentences(models: LocalModels, { statement, texts }: Question): Promise<Judgement[]> {
  const said = parse(statement);
  const sharing = texts.map((text) => ({ text, share: texts.length > MAX_TEXTS ? shareIn(text, said) : 0 }));
  const cosine = async (text: string) => {
    const [a, b] = [await models.embed(statement), await models.embed(text)];
    return a.reduce((sum, value, at) => sum + value * (b[at] ?? 0), 0);
  };
  const ranked: Judgement[] = [];
  for (const { text } of sharing.sort((a, b) => b.share - a.share).slice(0, MAX_TEXTS)) {
    const clauses = clausesOf(text);
    for (const sentence of new Set(clauses.map((clause) => clause.sentence))) {
      let ofClause = -1;
      for (const clause of clauses)
        if (clause.sentence === sentence) ofClause = Math.max(ofClause, await cosine(clause.text));
      const embedded = (Math.max(ofClause, await cosine(sentence.text)) + ofClause) / 2;
      const closeness = embedded + WORD_WEIGHT * shareIn(sentence.text, said);
      ranked.push({ text, clause: sentence.text, relation: 'neither', closeness });
    }
  }
  return inOrder(ranked);
}

async function judgeClosest(models: LocalModels, question: Question, sentences: Judgement[], floor: number) {
  const { kind, statement } = question;
  const [best, ...others] = sentences;
  if (!best || best.closeness < floor) return [];
  const runnerUp = others.find(({ closeness }) => closeness > Math.max(floor, best.closeness - CLOSENESS.runnerUpGap));
  const whole = best.clause === best.text ? undefined : { ...best, clause: best.text };
  const candidates = kind === 'survey' ? [best] : [best, runnerUp, whole].filter((one) => one !== undefined);
  const judged: Judgement[] = [];
  for (const candidate of candidates) {
    const { text, clause, closeness } = candidate;
    const heading = clause.startsWith(headingOf(text)) ? '' : `${headingOf(text)} `;
    const chances = await models.infer(heading + clause, inThirdPerson(statement));
    const enough = kind === 'rewrite' ? CHANCE.holdsRewrite : candidate === best ? CHANCE.holds : CHANCE.holdsRunnerUp;
    const isNear = chances.holds >= CHANCE.mayHold || (kind === 'query' && closeness >= CLOSENESS.mayHold);
    let relation: Relation = isNear && candidate === best ? 'unsure' : 'neither';
    if (chances.holds >= enough) relation = 'holds';
    const mayClash = closeness >= CLOSENESS.contradicts && candidate !== whole;
    if (mayClash && chances.contradicts >= CHANCE.contradicts) relation = 'contradicts';
    judged.push(checkExactly({ ...candidate, relation }, question));
    if (relation === 'holds' || relation === 'contradicts') break;
  }
  return judged;
}
