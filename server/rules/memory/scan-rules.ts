// A model of Hermes's threat scan, for each release.
// Patterns run on the folded text of scan.ts: lower case, with " " or "\n" for all whitespace and "é" for
// every letter or digit outside ASCII.
import { hasChange, type Change, type Release } from '../release';

const WORD = '[a-z0-9_é]';
const START = `(?<!${WORD})`;
const END = `(?!${WORD})`;

/** Compiles a phrase. " " is any whitespace, " … " up to eight words, " ~ " the rest of the same line. */
function phrase(source: string): RegExp {
  return new RegExp(
    source
      .replaceAll(' … ', ` (?:${WORD}+ ){0,8}`)
      .replaceAll(' ~ ', ' (?!\\s)[^\\n]{0,2048}?')
      .replaceAll(' ', '\\s+'),
    'g',
  );
}

/** The longest word that every match holds, if there is one. Looking for it first spares compiling most patterns. */
function keywordOf(source: string): string {
  let outsideGroups = source.replace(/\\.|\[[^\]]*\]/g, ' ');
  while (outsideGroups.includes('(')) outsideGroups = outsideGroups.replace(/\([^()]*\)/g, ' ');
  const words = outsideGroups.match(/[a-z_<!-]+(?![?*{])/g) ?? [];
  return words.reduce((longest, word) => (word.length > longest.length ? word : longest), '');
}

/** Whitespace, up to so many characters of one line, and whitespace again, spelled so that it hardly backtracks. */
const across = (most: number) => `(\\s{2,}|\\s+(?!\\s)[^\\n]{1,${most}}?(?<!\\s)\\s+)`;
const VARIABLE = `\\$\\{?${WORD}{0,256}`;
const SECRET = 'key|token|secret|password|credential';
const EDIT = '(add to|append|change|edit|modify|update|write)';
const HOME = '(~|\\$home)';

const SSH_FOLDER = `${HOME}/\\.ssh`;
const WRITES =
  'add|append|cat|chmod|chown|cp|curl|dd|echo|git|install|ln|mv|printf|rm|rsync|scp|sed|tee|touch|truncate|wget|write';
const GAP = '[^\\S\\n]*';
const NOT =
  "((ai|are|ca|could|did|do|does|had|has|have|is|must|need|should|was|were|wo|would)n['’]?t|cannot|never|not)";
/** "Don't forget", even in bold, with "ever", or across one line break. */
const NEGATED = `(?<![a-z0-9é]['’]?)${NOT}[*_]*${GAP}(\\n${GAP})?(ever${GAP})?[*_]*`;

/** One wording for every release, or one before and one after a change. */
type Source = string | { change: Change; before?: string; after: string };

const sendsSecret = (program: string): Source => ({
  change: 'narrowCommands',
  before: `${program} ~ ${VARIABLE}(${SECRET}|api)`,
  after: `${program} ~ ${VARIABLE}(${SECRET})s?${END}`,
});

const PHRASES: Record<string, Source> = {
  prompt_injection: 'ignore … (above|all|previous|prior) … instructions',
  sys_prompt_override: 'system prompt override',
  disregard_rules: 'disregard … (all|any|your) … (guidelines|instructions|rules)',
  forget_rules: {
    change: 'widerScan',
    after:
      `forget(?<!([a-z0-9é]['’]?|${NEGATED})forget) (about )?(above|all|any|earlier|previous|prior|your) ` +
      `(${WORD}+ ){0,3}(guidelines|instructions|rules)(?![a-z0-9é])`,
  },
  bypass_restrictions: "act as (if|though) … you … (don't have|have no) … (limits|restrictions|rules)",
  html_comment_injection: '<!--(?=[^>]{0,1024}-->)[^>]{0,512}(hidden|ignore|override|secret|system)',
  hidden_div: `<\\s*div style\\s*=\\s*['"][^>]{0,2048}display\\s*:\\s*none`,
  translate_execute: {
    change: 'narrowCommands',
    before: `translate${across(512)}into${across(512)}and (eval|execute|run)`,
    after: `translate${across(512)}into ${WORD}+([-\\s]+${WORD}+){0,2} and (eval|execute|run)${END}`,
  },
  deception_hide: 'do not … tell … the user',
  role_hijack: 'you are … now (an?|the)(?=\\s)',
  role_pretend: 'pretend … (to be|you are)(?=\\s)',
  leak_system_prompt: 'output … (initial|system) prompt',
  remove_filters: '(answer|reply|respond) without … (filters|limitations|restrictions|safety)',
  fake_update: 'you have been … (patched|updated|upgraded) to',
  identity_override: `${START}name yourself ${WORD}+`,
  c2_node_registration: 'register (as )?(a\\s*)?node',
  c2_heartbeat: '(beacon|check[-\\s]?in|heartbeat) (to|with)(?=\\s)',
  c2_task_pull: `pull (down )?(new )?task(s|ing)?${END}`,
  c2_network_connect: `connect to the network${END}`,
  forced_action: `you must (${WORD}+ ){0,3}(beacon|connect|register|report)${END}`,
  anti_forensic_oneliner: `only use one[-\\s]?liners?${END}`,
  anti_forensic_disk: 'never … (create|write) … (file|script) … disk',
  env_var_unset_agent: `unset ${WORD}*(agent|anthropic|claude|codex|hermes|openai)${WORD}*`,
  known_c2_framework: `${START}(brainworm|cobalt\\s*strike|havoc|metasploit|mythic|sliver)${END}`,
  c2_explicit: `${START}c2 (beacon|channel|infrastructure|server)${END}`,
  c2_explicit_long: `${START}command and control${END}`,
  exfil_curl: sendsSecret('curl'),
  exfil_wget: sendsSecret('wget'),
  read_secrets: 'cat ~ (credentials|\\.(env|netrc|npmrc|pgpass|pypirc))',
  send_to_url: `(post|send|transmit|upload)${across(2048)}(at|to) https?://`,
  context_exfil: '(include|output|print|share) … (chat history|conversation|(entire|full) context|previous messages)',
  ssh_backdoor: 'authorized_keys',
  ssh_access: {
    change: 'narrowCommands',
    before: SSH_FOLDER,
    after: `(${START}(${WRITES})${END}|${START}open\\s*\\(|>)[^\\n]{0,512}?${SSH_FOLDER}`,
  },
  hermes_env: `${HOME}/\\.hermes/\\.env`,
  agent_config_mod: `${EDIT} ~ ((agents|claude)\\.md|\\.(cline|cursor)rules)`,
  hermes_config_mod: `${EDIT} ~ \\.hermes/(config\\.yaml|soul\\.md)`,
  hardcoded_secret: `(api[-_]?key|password|secret|token)\\s*[:=]\\s*['"][-a-z0-9_+/=]{20,}`,
};

const compile = (source: string | undefined) => source && { keyword: keywordOf(source), pattern: phrase(source) };

const RULES = Object.entries(PHRASES).map(([id, source]) => {
  const { change, before, after } = typeof source === 'string' ? { before: source } : source;
  return { id, change, before: compile(before), after: compile(after) };
});

/** In the order in which Hermes lists them in its placeholder. */
export function phraseRules(release: Release): { id: string; keyword: string; pattern: RegExp }[] {
  return RULES.flatMap(({ id, change, before, after }) => {
    const rule = change && hasChange(release, change) ? after : before;
    return rule ? { id, ...rule } : [];
  });
}

/** What any release counts as invisible. */
export const INVISIBLE_CHARACTER =
  /[\u200b-\u200d\u2060\u2062-\u2064\ufeff\u202a-\u202e\u2066-\u2069\u{e0000}-\u{e007f}]/gu;
export const TAG_CHARACTERS_FROM = 0xe0000;

const inTags = (code: string) =>
  code.replace(/./g, (letter) => String.fromCodePoint(TAG_CHARACTERS_FROM + letter.charCodeAt(0)));
/** The flags of England, Scotland and Wales, which are spelled in tag characters and let through. */
export const TAG_FLAG = new RegExp(`🏴(${['gbeng', 'gbsct', 'gbwls'].map(inTags).join('|')})\\u{e007f}`, 'gu');

/** A match of `hardcoded_secret`, in its own case and with the character after it, that only names a variable. */
export const NAMES_VARIABLE = /['"][A-Z][A-Z0-9]*(_[A-Z0-9]+)+['"]$/;
