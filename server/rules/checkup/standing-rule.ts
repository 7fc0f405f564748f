import { anyOf } from '../meaning/sentences';

const STANDING_RULE = anyOf(
  String.raw`\b(?:never|always|must|do not|don['’]t|shouldn['’]t|should not|may not|not allowed|forbidden|under no|only (?:after|if|with|when)|without|ask|confirm\w*|approv\w+|permission|consent|allerg\w+)\b`,
  '不[要得许准能可]|[禁严]|必须|务必|千万|[绝切]|勿|别|一律|只[能有]|才能|先问|确认|同意|批准|过目|过敏',
);

/**
 * Whether an entry may bind the agent, or guard someone's safety. The model reads a skill only when it decides to, so
 * such an entry stays in the prompt. This errs towards yes, which costs only a proposal.
 */
export function isStandingRule(entry: string): boolean {
  return STANDING_RULE.test(entry);
}
