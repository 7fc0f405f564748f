import { without } from './changes';

/** What one action did to one place that holds entries: a memory file, or a skill. */
export interface PlaceChange<Place> {
  place: Place;
  before: readonly string[];
  after: readonly string[];
}

export interface Move<Place> {
  entry: string;
  from: Place;
  to: Place;
  /** The destination held it already, so only `from` changed. */
  wasThere: boolean;
}

/** The entries that left one place of an action, and are in another afterwards. */
export function findMoves<Place>(changes: readonly PlaceChange<Place>[]): Move<Place>[] {
  return changes.flatMap((source) => {
    const gone = new Set(without(source.before, source.after));
    return changes
      .filter(({ place }) => gone.size > 0 && place !== source.place)
      .flatMap(({ place, before, after }) => {
        const held = new Set(before);
        const arrived = after.filter((entry) => gone.has(entry));
        return arrived.map((entry) => ({ entry, from: source.place, to: place, wasThere: held.has(entry) }));
      });
  });
}
