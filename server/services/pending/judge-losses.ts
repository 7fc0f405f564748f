import type { Profile } from '@/server/hermes/profiles';
import { lossWarnings, type Review } from '@/server/rules/pending/review';
import type { Context, Resource } from '../context';
import { openJudge } from '../meaning/open-judge';

/** Of a long queue, a model looks at the oldest writes. The rest keep the warnings that words gave them. */
const MAX_QUESTIONS = 60;

/** By profile, the questions to which the judge last said "still there". No model runs under a lock, so approval reads this. */
const cleared: Resource<Map<string, Set<string>>> = { open: () => new Map() };

/** Asks the best judge about the parts that words could not find in the new text. */
export async function judgeLosses(ctx: Context, profile: Profile, reviews: readonly Review[]) {
  const judge = await openJudge(ctx);
  const questions = reviews
    .flatMap(({ losses = [] }) => losses.flatMap(({ question }) => question ?? []))
    .slice(0, MAX_QUESTIONS);
  const answers = await judge.ask(questions);
  const held = questions.filter((_, at) => answers[at]?.[0]?.relation === 'holds');
  ctx.use(cleared).set(profile.key, new Set(held.map((question) => JSON.stringify(question))));
  return judge.report();
}

export function asJudged(ctx: Context, profile: Profile, review: Review): Review {
  const held = ctx.use(cleared).get(profile.key);
  if (!review.losses?.length || !held?.size) return review;
  const losses = review.losses.filter(({ question }) => !held.has(JSON.stringify(question)));
  return { ...review, losses, warnings: lossWarnings(losses) };
}
