import { isMap, isScalar, isSeq, type ParsedNode } from 'yaml';
import { isSecretName, maskSecrets } from '@/server/rules/mask-secrets';
import {
  ERASED_MARK,
  holdsAnywhere,
  rewriteDeeply,
  rewriteFields,
  rewriteJson,
  type Rewrite,
} from '@/server/rules/rewrite-text';
import { normalizeNewlines } from '@/server/rules/text';
import { ASSIGNMENT } from './env-file';
import { kindOfFile } from './home-files';
import { parseTree } from './yaml';

// Which parts of Hermes's files people wrote. Only our own copies are ever rewritten.

const PROSE_KEY = /prompt|personalit(y|ies)\.|instructions|description|mission/i;
const FRONT_MATTER = /^(---\n)([^]*?\n)(---(?:\n|$))/;

/** Rewrites the text of the file with this path in a profile. */
export function rewriteHomeFile(name: string, text: string, rewrite: Rewrite): string {
  const kind = kindOfFile(name);
  if (kind === 'memory') return rewrite(text);
  if (kind === 'pending') return rewritePendingRecord(text, rewrite);
  if (name === '.env') return rewriteEnv(text, rewrite);
  if (kind === 'skills') return rewriteSkillFile(text, rewrite);
  if (name.endsWith('.yaml')) return rewriteConfig(text, rewrite);
  if (!name.endsWith('.json')) return name === 'active_profile' ? text : rewriteDeeply(text, rewrite);
  if (!holdsKeys(name)) return rewriteFields(text, rewrite, ['name', 'user_name']);
  const choose = (keys: readonly string[], value: string | number) =>
    isSecretOrProse(keys, String(value), rewrite) ? rewrite : undefined;
  return rewriteJson(text, choose) ?? rewriteDeeply(text, rewrite);
}

/** Whether no part of the file may be shown. */
export function holdsKeys(name: string): boolean {
  return ['config', 'credentials'].includes(kindOfFile(name)) && !name.endsWith('.md');
}

export function rewritePendingRecord(text: string, rewrite: Rewrite): string {
  const rewritten = rewriteFields(text, rewrite);
  if (rewritten === text) return text;
  // The summary is cut short, and so may hold a part of the text that would not be recognised.
  return rewriteJson(rewritten, (keys) => (keys.join() === 'summary' ? () => ERASED_MARK : undefined)) ?? rewritten;
}

export function configHolds(text: string, rewrite: Rewrite): boolean {
  const plain = normalizeNewlines(text);
  return rewriteConfig(plain, rewrite) !== plain;
}

/** Secrets, prompts and comments. Every other byte stays. */
function rewriteConfig(text: string, rewrite: Rewrite): string {
  const inComments = (gap: string) => gap.replace(/#.*/g, (comment) => `#${rewrite(comment.slice(1))}`);
  const tree = parseTree(text);
  // Where the structure cannot be told, the secret comes first.
  if (tree.errors.length > 0) return rewrite(text);
  let [result, done] = ['', 0];
  function visit(node: ParsedNode | null, keys: string[], isKey = false): void {
    if (isSeq(node)) for (const item of node.items) visit(item, keys);
    if (isMap(node)) {
      for (const { key, value } of node.items) {
        visit(key, keys, true);
        visit(value, [...keys, isScalar(key) ? key.source : '']);
      }
    }
    if (!isScalar(node)) return;
    const [start, end] = node.range;
    const source = text.slice(start, end);
    const value = !isKey && isSecretOrProse(keys, node.source, rewrite) ? rewrite(node.source) : node.source;
    const inPlace = node.type !== 'PLAIN' && rewrite(source) !== source;
    const quoted = JSON.stringify(value) + (source.endsWith('\n') ? '\n' : '');
    result +=
      inComments(text.slice(done, start)) + (value === node.source ? source : inPlace ? rewrite(source) : quoted);
    done = end;
  }
  visit(tree.contents, []);
  return result + inComments(text.slice(done));
}

/** A value counts whatever its name if it is the whole text, and more than a number or a word. */
function rewriteEnv(text: string, rewrite: Rewrite): string {
  const isWhole = (value: string) => !/^([\d.]+|[a-z]+)$/i.test(value) && rewrite(value) !== value && isNeeded(value);
  const isNeeded = (value: string) => [value.slice(1), value.slice(0, -1)].every((part) => rewrite(part) === part);
  return text
    .replace(ASSIGNMENT, (line, name: string, quoted?: string, bare?: string) => {
      const value = quoted?.slice(1, -1) ?? bare?.replace(/[ \t]#.*/, '').trimEnd() ?? '';
      if (!isSecretOrProse([name], value, rewrite) && !isWhole(value)) return line;
      const start = line.indexOf('=') + 1;
      return line.slice(0, start) + rewriteDeeply(line.slice(start), rewrite);
    })
    .replace(/(?<=(?:^|[ \t])#).*/gm, (comment) => rewrite(comment));
}

function rewriteSkillFile(text: string, rewrite: Rewrite): string {
  const [whole = '', opening = '', fields = '', closing = ''] = FRONT_MATTER.exec(text) ?? [];
  return opening + rewriteConfig(fields, rewrite) + closing + rewriteDeeply(text.slice(whole.length), rewrite);
}

function isSecretOrProse(keys: readonly string[], value: string, rewrite: Rewrite): boolean {
  const name = keys.at(-1) ?? '';
  if (isSecretName(name) || /(^|_)pin$/i.test(name) || PROSE_KEY.test(keys.join('.'))) return true;
  // Under any other name it must lie within a part that looks like a secret, such as a password in an address.
  return holdsAnywhere(value, rewrite) && !holdsAnywhere(maskSecrets(value), rewrite);
}
