/** BM25's usual constants. */
const K1 = 1.2;
const B = 0.75;
/** Above 1, so that a name outweighs the several ordinary words of a question around it. */
const RARITY_POWER = 1.5;

export function rarity(holders: number, total: number): number {
  return Math.log(1 + (Math.max(total - holders, 0) + 0.5) / (holders + 0.5)) ** RARITY_POWER;
}

export function saturate(count: number, relativeLength: number): number {
  return (count * (K1 + 1)) / (count + K1 * (1 - B + B * relativeLength));
}
