import { countUsed, joinEntries } from './entries';
import { hasChange, type Release } from '../release';
import { blockingRules } from './scan';
import { STORES, type Target } from '../targets';
import { longUsage } from './usage';

const RULE = '═'.repeat(46);

/** The text that Hermes puts into the system prompt for one store. Empty for an empty store. */
export function renderBlock(target: Target, entries: readonly string[], limit: number, release: Release): string {
  if (entries.length === 0) return '';
  const shown = entries.map((entry) => asShownToModel(target, entry, release));
  const header = `${STORES[target].title} [${longUsage(countUsed(shown), limit)}]`;
  return [RULE, header, RULE, joinEntries(shown)].join('\n');
}

function asShownToModel(target: Target, entry: string, release: Release): string {
  const rules = blockingRules(entry, release);
  if (rules.length === 0) return entry;
  const hint = hasChange(release, 'targetInPlaceholder') ? `, target='${target}'` : '';
  return (
    `[BLOCKED: ${STORES[target].fileName} entry contained threat pattern(s): ${rules.join(', ')}. ` +
    `Removed from system prompt; use memory(action=remove${hint}) to delete the original.]`
  );
}
