import { SPACE, strip } from './text';

const SPACE_RUN = new RegExp(`${SPACE}+`, 'g');

/** Models retype quotes, dashes and line breaks in their own way. */
export function foldTypography(text: string): string {
  return strip(
    text
      .replaceAll('\\n', ' ')
      .replace(/["`\u2018-\u201f]/g, "'")
      .replace(/[\u2010-\u2015\u2212]/g, '-')
      .replace(SPACE_RUN, ' '),
  );
}
