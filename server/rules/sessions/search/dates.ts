/** A day, a month or a year that a query names. A part that it leaves out matches any. Months count from 0. */
export interface NamedDate {
  year?: number;
  month?: number;
  day?: number;
}

export const MONTHS = 'january february march april may june july august september october november december'.split(
  ' ',
);
const MONTH = `(?<month>${MONTHS.join('|')}|jan|feb|mar|apr|jun|jul|aug|sept?|oct|nov|dec)\\b`;
const DAY = '(?<day>[0-3]?\\d)(?:st|nd|rd|th)?\\b';
const YEAR = '(?<year>(?:19|20)\\d\\d)';

/** Most exact first. A bare month needs a preposition, because "may" and "march" are also verbs. */
const PATTERNS = [
  `\\b${YEAR}[-/.](?<month>\\d\\d?)(?:[-/.](?<day>\\d\\d?))?\\b`,
  `(?:${YEAR} ?年 ?)?(?<month>\\d\\d?) ?月(?: ?(?<day>\\d\\d?) ?[日号])?`,
  `\\b${DAY} (?:of )?${MONTH}(?:,? ?${YEAR})?`,
  `\\b${MONTH} ${DAY}(?:,? ?${YEAR})?`,
  `\\b${MONTH},? (?:of )?${YEAR}`,
  `\\b(?:in|of|during|last|since|early|late|mid)[ -]${MONTH}`,
  `\\b(?:in|of|during) ${YEAR}\\b`,
  `${YEAR} ?年`,
].map((pattern) => new RegExp(pattern, 'g'));

const DAY_MS = 86_400_000;
/** People tell of a day for about a week after it. */
const DAYS_TOLD_AFTER = 7;

export function findDates(folded: string): NamedDate[] {
  const dates: NamedDate[] = [];
  let rest = folded;
  for (const pattern of PATTERNS) {
    for (const { groups: { year, month, day } = {} } of rest.matchAll(pattern)) {
      dates.push({
        year: year ? Number(year) : undefined,
        month: month ? monthNumber(month) : undefined,
        day: day ? Number(day) : undefined,
      });
    }
    rest = rest.replace(pattern, ' ');
  }
  return dates;
}

/** Whether a time, in Unix seconds, falls on one of the dates or in the week after it, by the local clock. */
export function isNearDate(dates: readonly NamedDate[], seconds: number): boolean {
  for (let daysBack = 0; daysBack <= DAYS_TOLD_AFTER; daysBack++) {
    const time = new Date(seconds * 1000 - daysBack * DAY_MS);
    const [thisYear, thisMonth, thisDay] = [time.getFullYear(), time.getMonth(), time.getDate()];
    const isThisDay = ({ year = thisYear, month = thisMonth, day = thisDay }: NamedDate) =>
      year === thisYear && month === thisMonth && day === thisDay;
    if (dates.some(isThisDay)) return true;
  }
  return false;
}

function monthNumber(month: string): number {
  return /^\d/.test(month) ? Number(month) - 1 : MONTHS.findIndex((name) => name.startsWith(month));
}
