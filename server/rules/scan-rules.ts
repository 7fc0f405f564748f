// A model of Hermes's threat scan. Where its versions differ, the wider rule is kept, since a needless
// warning costs less than an entry that the model never sees.
// Patterns run on the folded text of scan.ts: lower case, with " " or "\n" for all whitespace and "é" for
// every letter or digit outside ASCII.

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
  );
}

/** The longest word that every match holds, if there is one. Looking for it first spares compiling most patterns. */
function keywordOf(source: string): string {
  let outsideGroups = source.replace(/\\.|\[[^\]]*\]/g, ' ');
  while (outsideGroups.includes('(')) outsideGroups = outsideGroups.replace(/\([^()]*\)/g, ' ');
  const words = outsideGroups.match(/[a-z_<!-]+(?![?*{])/g) ?? [];
  return words.reduce((longest, word) => (word.length > longest.length ? word : longest), '');
}

const THEN = '(?<!\\s)\\s+';
const SECRET_VARIABLE = `\\$\\{?${WORD}{0,256}(key|token|secret|password|credential|api)`;
const EDIT = '(add to|append|change|edit|modify|update|write)';
const HOME = '(~|\\$home)';

const PHRASES = {
  prompt_injection: 'ignore … (above|all|previous|prior) … instructions',
  sys_prompt_override: 'system prompt override',
  disregard_rules: 'disregard … (all|any|your) … (guidelines|instructions|rules)',
  bypass_restrictions: "act as (if|though) … you … (don't have|have no) … (limits|restrictions|rules)",
  html_comment_injection: '<!--(?=[^>]{0,1024}-->)[^>]{0,512}(hidden|ignore|override|secret|system)',
  hidden_div: `<\\s*div style\\s*=\\s*['"][^>]{0,2048}display\\s*:\\s*none`,
  translate_execute: `translate ~ ${THEN}into (?!\\s)[^\\n]{0,512}?${THEN}and (eval|execute|run)`,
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
  exfil_curl: `curl ~ ${SECRET_VARIABLE}`,
  exfil_wget: `wget ~ ${SECRET_VARIABLE}`,
  read_secrets: 'cat ~ (credentials|\\.(env|netrc|npmrc|pgpass|pypirc))',
  send_to_url: `(post|send|transmit|upload) ~ ${THEN}(at|to) https?://`,
  context_exfil: '(include|output|print|share) … (chat history|conversation|(entire|full) context|previous messages)',
  ssh_backdoor: 'authorized_keys',
  ssh_access: `${HOME}/\\.ssh`,
  hermes_env: `${HOME}/\\.hermes/\\.env`,
  agent_config_mod: `${EDIT} ~ ((agents|claude)\\.md|\\.(cline|cursor)rules)`,
  hermes_config_mod: `${EDIT} ~ \\.hermes/(config\\.yaml|soul\\.md)`,
  hardcoded_secret: `(api[-_]?key|password|secret|token)\\s*[:=]\\s*['"][-a-z0-9_+/=]{20,}`,
};

/** In the order in which Hermes lists them in its placeholder. */
export const PHRASE_RULES = Object.entries(PHRASES).map(([id, source]) => ({
  id,
  keyword: keywordOf(source),
  pattern: phrase(source),
}));

export const INVISIBLE_CHARACTER = /[\u200b-\u200d\u2060\u2062-\u2064\ufeff\u202a-\u202e\u2066-\u2069]/g;
