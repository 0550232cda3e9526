// Describes a body by a few numbers, so that bodies which look alike are near to each other.

import type { Log, Solid } from "./rabbitstew";

/**
 * Of the contestant with this name: the number of its parts, the share of them that are round, how slender they are, the
 * largest one's share of the bulk, and how far they are spread along the ground and upwards.
 */
export function physiqueOf({ objects, rabbitstew }: Log, name: string): number[] {
  const seat = rabbitstew.contestants.findIndex((it) => it.name === name);
  const parts = objects.filter((it) => it.rabbitstew?.contestant === seat && !it.rabbitstew.piece);
  const sides = parts.map(sidesOf);
  const bulks = sides.map(([x, y, z]) => x * y * z);
  const spread = (axis: number): number => {
    const places = parts.map((part) => part.translation[axis]);
    return Math.max(...places) - Math.min(...places);
  };
  return [
    parts.length,
    parts.filter((part) => part.mesh !== "cube").length / parts.length,
    sum(sides.map((it) => Math.log(Math.max(...it) / Math.min(...it)))) / parts.length,
    Math.max(...bulks) / sum(bulks),
    Math.hypot(spread(0), spread(2)),
    spread(1),
  ];
}

/** Of the box about a solid. A log gives radii for round shapes. */
function sidesOf({ mesh, scale: [x, y, z] }: Solid): number[] {
  return mesh === "cube" ? [x, y, z] : [2 * x, mesh === "sphere" ? 2 * y : y, 2 * z];
}

function sum(values: readonly number[]): number {
  return values.reduce((total, value) => total + value, 0);
}
