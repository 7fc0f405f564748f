import { applyBatch, assertNoFreeText, runOperations, type StoreRules } from '../memory/batch';
import { cleanEntry, sameEntries } from '../memory/entries';
import { findMatches } from '../memory/match';
import type { Step } from '../memory/operation';
import type { Payload } from '../memory/payload';
import { Refusal } from '../memory/refusal';

/** Dry-runs an agent's payload, and pins each operation to the entry that it was checked against. A refusal is thrown. */
export function planAgentWrite(current: readonly string[], sent: Payload, rules: StoreRules) {
  assertNoFreeText(current, sent, rules);
  // A pin is ours to set: one sent by the agent would stand in for quoting the entry.
  const payload = { ...sent, operations: sent.operations.map(({ matched_entry, ...operation }) => operation) };
  assertWholeReplacements(payload, runOperations(current, payload, rules.limit).steps);
  const outcome = applyBatch(current, payload, { ...rules, role: 'agent' });
  const operations = payload.operations.map((each, index) => ({
    ...each,
    matched_entry: outcome.steps[index]?.before,
  }));
  return { outcome, changes: !sameEntries(current, outcome.entries), pinned: { ...payload, operations } };
}

/** Models take `replace` for find-and-replace, and so lose the rest of the entry. */
function assertWholeReplacements({ operations, batch }: Payload, steps: readonly Step[]): void {
  steps.forEach(({ action, before = '' }, index) => {
    // The entry holds the quote, so if the quote holds the entry too, they differ in typography at most.
    if (action !== 'replace' || findMatches([cleanEntry(operations[index]?.old_text ?? '')], before).length > 0) return;
    const message =
      `${batch ? `Operation ${index + 1} (replace): ` : ''}'replace' overwrites the WHOLE entry, but old_text quotes ` +
      "only part of it. Use 'patch' to change that part and keep the rest, or copy the whole entry from " +
      'closest_entries into old_text. Nothing was saved.';
    throw new Refusal('invalid_args', message, { operation: index + 1, closest_entries: [before] });
  });
}
