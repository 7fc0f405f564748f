export const SECRET_MARK = '[secret]';

const SECRET_WORDS =
  /(?:^|_)(?:api_?keys?|keys?|token|secrets?|pass(?:word|wd|phrase)?|credentials?|auth|authorization|cookie|dsn|pat)$/;

/** Secrets that are recognised by their look. The first group is what stays. */
const SECRET_SHAPES = [
  /(:\/\/)[^\s/@]+(?=@)/g,
  /(\b(?:Bearer|Basic) )(?=[A-Za-z]*[\d._~+/=-])[\w.~+/=-]{8,}/g,
  /((?:api[_-]?key|access[_-]?key|token|secret|password|passwd)["']?[ \t]{0,4}=[ \t]{0,4}["']?)[^\s"'&]+/gi,
  /((?:api[_-]?key|access[_-]?key|token|secret|password|passwd)["']?: {0,4}["']?)(?=[A-Za-z]*[\d_-])[^\s"',]{8,}/gi,
  /([?&](?:key|sig|signature|auth)=)[^\s"'&]+/gi,
  /(\b)(?:sk-|gh[pousr]_|github_pat_|glpat-|xox[abprs]-|hf_|AKIA|AIza)[\w-]{12,}/g,
  /(\b|bot)\d{8,10}:[\w-]{30,}/g,
];

/** Whether a variable or config key with this name holds a secret. `max_tokens` does not, and `botToken` does. */
export function isSecretName(name: string): boolean {
  const words = name.replace(/([a-z])([A-Z])/g, '$1_$2').replace(/[^A-Za-z0-9]+/g, '_');
  return SECRET_WORDS.test(words.toLowerCase().replace(/_?\d+$/, ''));
}

/** Blanks the known secrets, and whatever else looks like one. */
export function maskSecrets(text: string, known: readonly string[] = []): string {
  const longestFirst = known.filter((secret) => secret !== '').sort((a, b) => b.length - a.length);
  const masked = longestFirst.reduce((rest, secret) => rest.replaceAll(secret, SECRET_MARK), text);
  return SECRET_SHAPES.reduce((rest, shape) => rest.replace(shape, `$1${SECRET_MARK}`), masked);
}
