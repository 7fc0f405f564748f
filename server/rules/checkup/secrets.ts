import { lintSource } from '@secretlint/core';
import { creator } from '@secretlint/secretlint-rule-preset-recommend';
import { leaving, type Entry, type Finding } from './finding';

const REMOVED = '[removed]';
const LABEL = String.raw`\b(?:pass(?:word|phrase|code)?|passwd|pwd?|pin|token|secret|(?:api|access|private|licen[cs]e)[ _-]?key|(?:door|alarm|gate|lock|safe|access|recovery|backup) code|combination)\b|_(?:key|token|password|secret)\b|密码|口令|密钥|秘钥|令牌`;
/** The scanner knows vendors' keys by their shape. A password has none, and is known by what it is called. */
const LABELLED = new RegExp(
  String.raw`(?:${LABEL})(?:(?: (?:for|of|to|on) [^:=,;.]{1,40}?)?(?: is|\s?[:=])|\s?，?[是为：])?\s*["'\x60“「]?([!#-&(-+\--:<-_a-~]{4,200})`,
  'giu',
);
const NAME_AND_PASSWORD =
  /(?:\b(?:login|credentials?|auth|account)\b|账[号户])\W{0,3}(?:is )?[\w.@-]+ \/ ([!-+\--:<-~]{6,200})/giu;
/** After a bare name, only a mix of cases with a digit inside passes for a password. */
const NAME_AND_MIX = /[:：] ?[a-z][\w.@-]+ \/ ((?=[!-~]*[A-Z])(?=[!-~]*[a-z]\d+[a-z]{2})[!-+\--.0-:<-~]{10,200})/gu;
/** Where a secret is kept, and not the secret: a path, an address, a variable or a vault's reference. */
const POINTER =
  /^(?:[~.]?\/|\$|\[|<|\*+$|\w+:\/\/|[A-Z]+(?:_[A-Z\d]+)+$|1Password|\d+[a-z]{1,4}$)|\.(?:env|txt|json|ya?ml|kdbx|md)$/;

/** The passwords and keys in a text. */
export async function findSecrets(text: string): Promise<string[]> {
  const { messages } = await lintSource({
    source: { content: text, filePath: 'entry.txt', contentType: 'text' },
    options: { config: { rules: [{ id: creator.meta.id, rule: creator }] }, noPhysicFilePath: true },
  });
  const labelled = [LABELLED, NAME_AND_PASSWORD, NAME_AND_MIX].flatMap((pattern) =>
    Array.from(text.matchAll(pattern), ([, value = '']) => value.replace(/[.:)]+$/, '')),
  );
  const looksSecret = (value: string) =>
    value.length >= 4 && /\d|[!#$%&*@^]|[a-z][A-Z].*[A-Z]|^\w+(?:-\w+){2}/.test(value) && !POINTER.test(value);
  return [...new Set([...messages.map(({ range }) => text.slice(...range)), ...labelled.filter(looksSecret)])];
}

export async function findSecret(entry: Entry): Promise<Finding | undefined> {
  const secrets = await findSecrets(entry.text);
  if (secrets.length === 0) return undefined;
  const after = secrets.reduce((text, secret) => text.replaceAll(secret, REMOVED), entry.text);
  return { kind: 'secret', entries: [entry], fixes: [leaving(entry, after)], isSure: true };
}
