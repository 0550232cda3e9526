// Picks champions that are good, and unlike each other.

/**
 * Takes the best, and then from the better half always the one that is furthest from the nearest of those taken, which
 * is farthest-point sampling. Each trait counts in units of its range over that half.
 */
export function bestAndMostVaried<T extends { merit: number }>(
  candidates: readonly T[],
  count: number,
  traitsOf: (candidate: T) => number[],
): T[] {
  const ranked = candidates.toSorted((a, b) => b.merit - a.merit);
  const pool = ranked.slice(0, count === 1 ? 1 : Math.max(count, Math.ceil(ranked.length / 2)));
  if (pool.length <= count) return pool;

  const points = normalised(pool.map(traitsOf));
  const distance = (a: number, b: number): number =>
    Math.hypot(...points[a].map((value, axis) => value - points[b][axis]));
  const taken = new Set([0]);
  while (taken.size < count) {
    const gaps = pool.map((_, it) =>
      taken.has(it) ? -1 : Math.min(...[...taken].map((other) => distance(it, other))),
    );
    taken.add(gaps.indexOf(Math.max(...gaps)));
  }
  return pool.filter((_, place) => taken.has(place));
}

function normalised(points: readonly number[][]): number[][] {
  const ranges = points[0].map((_, axis) => {
    const values = points.map((point) => point[axis]);
    return Math.max(...values) - Math.min(...values);
  });
  return points.map((point) => point.map((value, axis) => value / (ranges[axis] || 1)));
}
