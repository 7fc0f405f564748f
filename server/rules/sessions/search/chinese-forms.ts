import hongKong from 'opencc-js/dict/HKVariantsRev';
import traditional from 'opencc-js/dict/TSCharacters';
import taiwan from 'opencc-js/dict/TWVariantsRev';

// Character by character, and never by phrase: a query must fold as it does inside any text that holds it.

/** Taiwan writes 著 for 着 too, and 么 for 幺. Folded the tables' way, 著名 and 什么 would no longer be known as words. */
const OVERRIDES = '着 著|幺 么';
const COMMON_FORMS = chooseCommonForms();
const HAS_COMMON_FORM = new RegExp(`[${[...COMMON_FORMS.keys()].join('')}]`, 'gu');

/** Gives Simplified and Traditional characters one form, which is for comparing and never for showing. */
export function unifyChinese(text: string): string {
  return text.replace(HAS_COMMON_FORM, (character) => COMMON_FORMS.get(character) ?? character);
}

function chooseCommonForms(): Map<string, string> {
  const next = new Map<string, string>();
  const endOf = (character: string): string => {
    const further = next.get(character);
    return further === undefined ? character : endOf(further);
  };
  for (const pair of [OVERRIDES, traditional, taiwan, hongKong].join('|').split('|')) {
    const [from = '', to = ''] = pair.split(' ').map(endOf);
    // No character may become longer, or marks would shift.
    if (to.length > from.length) next.set(to, from);
    else if (from !== to) next.set(from, to);
  }
  return new Map([...next.keys()].map((character) => [character, endOf(character)]));
}
