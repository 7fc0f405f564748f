import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseConfigExactly } from '@/server/hermes/config';
import { editConfigText } from '@/server/hermes/config-edit';
import { renderSkill } from '@/server/hermes/skills';
import { tidyMigration } from '@/server/hermes/updater/tidy-migration';
import { readYaml, YamlError } from '@/server/hermes/yaml';
import { formatValue } from '@/server/hermes/yaml-scalars';
import { testHome } from '../support/home';
import { hermesPrograms } from '../support/real-hermes';

const SEED = 14;
const sample = (arbitrary, numRuns) => fc.sample(arbitrary, { seed: SEED, numRuns });
const joined = (parts, maxLength) =>
  fc.array(fc.constantFrom(...parts), { minLength: 1, maxLength }).map((picked) => picked.join(''));

const WORDS =
  `. -. ._ y n Y N yes Yes yEs NO on oN Off true TRUE null Null nULL ~ = << 1e3 e3 1e+3 1.e+3 1.5e3 .5 -.5 +.inf
  .NaN -.nan 010 089 0o17 0x1F 0x_ 0b_ 0_ -0 -0.0 1.0 1_000 1:30 0:30 1:60 1:30.5 123456789012345678901 2026-01-02 2026-1-2
  2026-02-30 0000-01-01 __proto__`.split(/\s+/);
const numeric = joined([...'00112789..__::+-eExb', '59', '.inf', 'F'], 7);
const moment = fc
  .tuple(
    ...[
      ['2024-02-29', '2026-02-29', '2026-1-2', '0001-12-31', '2026-13-01'],
      ['T', 't', '  '],
      ['1:02:03', '23:59:59', '24:00:00', '00:00:60', '1:2:3'],
      ['', '.', '.5', '.1234567'],
      ['', 'Z', ' Z', '+8', ' -05:30', '-00:00', '+24', 'z'],
    ].map((choices) => fc.constantFrom(...choices)),
  )
  .map((parts) => parts.join(''));
const tricky = fc.oneof(fc.constantFrom(...WORDS), numeric, numeric, moment);
const text = fc.oneof(
  tricky,
  fc.string({ unit: 'binary' }),
  joined([...' \n\t\r#:-\'"\\,[]{}&*!|>%@`?名\x85\u2028\u2029\ufeff\xa0\0', 'a', 'a long run of words '.repeat(3)], 8),
);

const STRUCTURES = [
  'a: &a {x: 1, y: 1}\nb: &b {x: 2, z: 2}\nc: {y: 3, <<: [*a, *b]}\nd: {<<: *a, <<: *b}\ne: {"<<": *a}',
  'a: {<<: 1}',
  'a: {<<: [[{b: 1}]]}',
  'a: &a 1\nb: &a 2',
  'a: *nowhere',
  'a: &k key\n*k : 2',
  'on: 1\nyes: 2\na: 1\na: 2',
  '[a]: 1',
  'a: !!str 5\nb: !!int "0x10"\nc: !!float 1\nd: !!bool yEs\ne: !!null x\nf: ! 5\ng: !!float 1e3\nh: !!map {}',
  'a: !!int five',
  'a: !secret key',
  'a: !!python/tuple [1]',
  'a: \x1b[0m',
  '%YAML 1.2\n---\na: yes\nb: 010',
  'a:\n? b\nc: {d}\ne: |\n  1\nf: >-\n  no',
];

/** One description of a value for both languages: a float by its bits, and all that JavaScript lacks by its text. */
const LOAD = `
import datetime, struct, yaml
from utils import fast_safe_load
def word(v):
    if isinstance(v, datetime.datetime): return v.isoformat(timespec="microseconds").replace("+00:00", "Z")
    if isinstance(v, float): return "nan" if v != v else "float " + struct.pack(">d", v).hex()
    return json.dumps(v) if v is None or isinstance(v, bool) else str(v)
def describe(v):
    if isinstance(v, dict): return {word(key): describe(item) for key, item in v.items()}
    if isinstance(v, list): return [describe(item) for item in v]
    return "text " + v if isinstance(v, str) else word(v)
def load(text):
    try: return describe(fast_safe_load(text))
    except (yaml.YAMLError, ValueError): return "refused"
`;

function describe(value) {
  if (Array.isArray(value)) return value.map(describe);
  if (typeof value === 'string') return `text ${value}`;
  if (value && typeof value === 'object')
    return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, describe(item)]));
  const isWholeFloat = typeof value === 'symbol' && /^-?\d+\.0$/.test(value.description);
  if (!isWholeFloat && (typeof value !== 'number' || Number.isSafeInteger(value))) return formatValue(value);
  const bits = Buffer.alloc(8);
  bits.writeDoubleBE(isWholeFloat ? Number(value.description) : value);
  return Number.isNaN(value) ? 'nan' : `float ${bits.toString('hex')}`;
}

function load(document) {
  try {
    return describe(readYaml(document, { exact: true }));
  } catch (error) {
    if (error instanceof YamlError) return 'refused';
    throw error;
  }
}

const python = (code, given) => hermesPrograms(testHome()).python(LOAD + code, given);
const loadInHermes = (documents) => python('result = [load(text) for text in given]', documents);
const byDocument = (documents, values) => documents.map((document, index) => [document, values[index]]);

test('reads each scalar, key, tag and merge as PyYAML does, and refuses what it refuses', async () => {
  const scalars = [...WORDS, ...sample(tricky, 3000)];
  // A key is always text here, and no float is spelled alike in both languages.
  const keys = scalars.filter((scalar) => !/^(float|nan)/.test(load(scalar))).slice(0, 600);
  const documents = [...scalars.map((scalar) => `a: ${scalar}`), ...keys.map((key) => `${key}: 1`), ...STRUCTURES];
  expect(byDocument(documents, documents.map(load))).toEqual(byDocument(documents, await loadInHermes(documents)));
});

test('PyYAML reads each value and key that we write as it was meant', async () => {
  const number = fc.oneof(fc.maxSafeInteger(), fc.double(), fc.constantFrom(1e21, 1e-7));
  const value = fc.oneof(
    text,
    number.filter((drawn) => !Object.is(drawn, -0)),
    fc.boolean(),
    fc.array(text, { maxLength: 3 }),
  );
  const key = text.filter((name) => /^[^.]{1,100}$/.test(name));
  const cases = sample(fc.tuple(key, value, text), 500);
  const documents = cases.flatMap(([name, wanted, description]) => [
    editConfigText('', { [name]: wanted }, ''),
    renderSkill({ name: 'no', description, body: '' }).slice(0, -'---\n\n\n'.length),
  ]);
  const meant = cases.flatMap(([name, wanted, description]) => [{ [name]: wanted }, { name: 'no', description }]);
  expect(byDocument(documents, await loadInHermes(documents))).toEqual(byDocument(documents, meant.map(describe)));
});

test("reads what Hermes writes, and a tidied migration means to PyYAML what Hermes's own result does", async () => {
  // Python makes the values: a pair holds a scalar to resolve, so that floats, dates and long ids come up.
  const leaf = fc.oneof(text, fc.tuple(fc.constant('plain'), tricky));
  const name = fc.constantFrom('a', 'b', 'y', 'on', '.', '1e3', '名');
  const mapping = (values) => fc.dictionary(name, values, { maxKeys: 4 });
  const config = mapping(fc.oneof(leaf, mapping(leaf), fc.array(fc.oneof(leaf, mapping(leaf)), { maxLength: 2 })));
  const written = await python(
    `
from utils import atomic_yaml_write
def make(v):
    if isinstance(v, dict): return {key: make(item) for key, item in v.items()}
    if not isinstance(v, list): return v
    if v[:1] != ["plain"]: return [make(item) for item in v]
    return v[1] if load(v[1]) == "refused" else fast_safe_load(v[1])
def write(data):
    atomic_yaml_write("written.yaml", {"_config_version": 1, **make(data)})
    text = open("written.yaml", encoding="utf-8", newline="").read()
    return {"text": text, "read": load(text)}
result = [write(data) for data in given]`,
    sample(config, 200),
  );
  const texts = written.map((file) => file.text);
  expect(byDocument(texts, texts.map(load))).toEqual(written.map((file) => [file.text, file.read]));

  const tidied = texts.slice(1).map((after, index) => tidyMigration(`# Mine\n${texts[index]}`, after, {}).text);
  expect(tidied.filter((result) => !result?.startsWith('# Mine\n'))).toEqual([]);
  expect(await loadInHermes(tidied)).toEqual(written.slice(1).map((file) => file.read));
});

test('refuses aliases that never end', () => {
  const levels = Array.from({ length: 30 }, (_, level) => `a${level + 1}: &a${level + 1} [*a${level}, *a${level}]`);
  for (const endless of ['a: &a {b: *a}', ['a0: &a0 x', ...levels].join('\n')]) {
    expect(() => parseConfigExactly(endless, '')).toThrow(expect.objectContaining({ code: 'config_invalid' }));
  }
});
