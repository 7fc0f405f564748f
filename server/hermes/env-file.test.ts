import fc from 'fast-check';
import { expect, it } from 'vitest';
import { testHome } from '@/test/support/home';
import { parseEnvText } from './env-file';
import { writeEnvValue } from './write-env-file';

it.each([
  ['a line of spaces', 'A=1\n   \nB=2', { A: '1', B: '2' }],
  ['tabs and export', '\tA\t=\t1\t\r\nexport  B=2\t# two', { A: '1', B: '2' }],
  ['a stray line', 'keys for work\nA=1', { A: '1' }],
  ['a last line that is commented out', 'A=1\n# B=2', { A: '1' }],
  ['a # inside a value', 'A=pass#word', { A: 'pass#word' }],
  ['quotes', String.raw`A="say \"hi\"\n" # one` + "\nB='C:\\notes # b'", { A: 'say "hi"\n', B: 'C:\\notes # b' }],
  ['a value of several lines', 'A="one\nB=two"\nC=', { A: 'one\nB=two', C: '' }],
  ['a quote that is never closed', 'A= "one\nB=2', { B: '2' }],
])('reads a .env with %s', (_name, text, variables) => {
  expect(parseEnvText(text)).toEqual(variables);
});

it('reads back any value that it sets, and every other variable as before', () => {
  const { at, write, read } = testHome();
  const from = (...units) => fc.string({ unit: fc.constantFrom(...units), maxLength: 20 });
  const file = from('A=', 'B = ', 'export ', 'x', '茶', ' ', '\t', '#', '\\', '\n', '\r\n', '="q"\n');
  fc.assert(
    fc.property(file, from('x', '茶', ' ', '#', '\\', '=', '$&'), (text, value) => {
      write('.env', text);
      writeEnvValue(at('.env'), 'A', value);
      expect(parseEnvText(read('.env'))).toEqual({ ...parseEnvText(text), A: value });
    }),
  );
});
