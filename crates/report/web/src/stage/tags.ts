// Where labels go: as near as can be to where they are wanted, within their pane, and clear of each other.

/** In the pixels of a page, between one tag and another, or the pane's edge. */
const GAP = 2;

export interface Rectangle {
  x: number;
  y: number;
  width: number;
  height: number;
}

/** None, if the pane has no room left. */
export function freePlace(
  wanted: Rectangle,
  taken: readonly Rectangle[],
  pane: { width: number; height: number },
): Rectangle | undefined {
  // The nearest free place is the wanted one, or else it touches the pane's edge or another tag.
  const stops = (axis: "x" | "y", side: "width" | "height"): number[] => {
    const beside = taken.flatMap((it) => [it[axis] - wanted[side] - GAP, it[axis] + it[side] + GAP]);
    const last = pane[side] - wanted[side] - GAP;
    return [...new Set([wanted[axis], ...beside].map((it) => Math.max(GAP, Math.min(it, last))))];
  };
  const rows = stops("y", "height");
  let [least, best]: [number, Rectangle?] = [Infinity];
  for (const x of stops("x", "width")) {
    for (const y of rows) {
      const stray = (x - wanted.x) ** 2 + (y - wanted.y) ** 2;
      if (stray >= least) continue;
      const place = { ...wanted, x, y };
      if (!taken.some((other) => overlap(place, other))) [least, best] = [stray, place];
    }
  }
  return best;
}

function overlap(a: Rectangle, b: Rectangle): boolean {
  return a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;
}
