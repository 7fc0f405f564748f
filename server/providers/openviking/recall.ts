import { z } from 'zod';
import { asFlag } from '@/server/hermes/memory-settings';
import { countChars } from '@/server/rules/text';
import { maybeNumber, maybeText } from '../http';
import { section } from '../memories';
import { numberIn, type Site } from '../site';

export const hit = z.object({
  uri: z.string(),
  score: maybeNumber,
  abstract: maybeText,
  category: maybeText,
  level: maybeNumber,
});
type Hit = z.output<typeof hit>;

interface Server {
  find(body: object): Promise<Hit[]>;
  read(uri: string): Promise<string | undefined>;
}

const SHORTEST_QUERY = 5;
/** A hit at this level is a file, and not the summary of a folder. */
const FILE_LEVEL = 2;

/** As Hermes's plugin does it: the best hits, the first few read in full, and none that would overrun the budget. */
export async function recallBlock(site: Site, query: string, server: Server): Promise<string> {
  if (countChars(query) < SHORTEST_QUERY) return '';
  const option = (name: string) =>
    site.variable(`OPENVIKING_RECALL_${name.toUpperCase()}`).value ??
    site.configKey(`memory.openviking.recall_${name}`).value;
  const limit = Math.trunc(numberIn(option('limit'), 1, 100, 6));
  const threshold = numberIn(option('score_threshold'), 0, 1, 0.15);
  const maxChars = numberIn(option('max_injected_chars'), 100, 50_000, 4000);
  const prefersAbstract = asFlag(option('prefer_abstract'), false);
  let readsLeft = numberIn(option('full_read_limit'), 0, 100, 2);

  const context_type = asFlag(option('resources'), false) ? ['memory', 'resource'] : 'memory';
  const found = await server.find({ query, limit: Math.max(limit * 4, 20), score_threshold: 0, context_type });
  const best = found
    .filter(({ score = 0 }) => score >= threshold)
    .sort((a, b) => rank(b, query) - rank(a, query))
    .slice(0, limit);

  const entries: string[] = [];
  for (const { uri, abstract = '', category, level } of best) {
    const isRead = (abstract.trim() === '' || (level === FILE_LEVEL && !prefersAbstract)) && readsLeft-- > 0;
    const content = (isRead && (await server.read(uri))?.trim()) || abstract.trim() || uri;
    const entry = [`- [${category || 'memory'}]`, `<uri>${uri}</uri>`, ...content.split('\n')].join('\n  ');
    if (countChars([...entries, entry].join('\n')) <= maxChars) entries.push(entry);
  }
  return section('## OpenViking Context', entries.join('\n'));
}

/** The server's score, and a little more for a file and for each of the query's first words that the hit shows. */
function rank({ uri, abstract = '', score = 0, level }: Hit, query: string): number {
  const shown = `${uri} ${abstract}`.toLowerCase();
  const words = query
    .toLowerCase()
    .split(/[\s_]+/)
    .map((word) => word.replace(/[^\p{L}\p{N}]/gu, ''))
    .filter((word) => countChars(word) > 1);
  const shared = words.slice(0, 8).filter((word) => shown.includes(word)).length;
  return Math.min(score, 1) + (level === FILE_LEVEL ? 0.12 : 0) + Math.min(0.2, shared * 0.05);
}
