// The key to a figure's series, in rows across its top. Plot's own is an element apart, which a saved figure would lack.

import type { Series } from "./data";
import { element, WIDTH } from "./drawing";
import { LEADING, widthOf, wrapped } from "./text";

/** More than this would look alike: there are six colours, and three kinds of line. */
const MOST_KEYED = 18;
/** From the start of an entry's line to its label, and from the label to the next entry. */
const [INDENT, GAP] = [21, 14];

export function keyTo(series: Series[]): { group: SVGElement; height: number } {
  const group = element("g", { "aria-label": "key", "text-anchor": "start" });
  const unkeyed = series.length - MOST_KEYED;
  const rest = unkeyed > 0 ? [{ label: `and ${unkeyed} more`, color: "none", dashes: "none" }] : [];
  let [x, y, height] = [2, LEADING, 0];
  for (const { label, color, dashes } of [...series.slice(0, MOST_KEYED), ...rest]) {
    const lines = wrapped(label, WIDTH - INDENT - 2);
    const width = INDENT + widthOf(...lines);
    if (x > 2 && (x + width > WIDTH || height > y)) [x, y] = [2, height + LEADING + 2];
    const entry = group.appendChild(element("g", {}));
    const stroke = { stroke: color, "stroke-width": "3", "stroke-dasharray": dashes };
    entry.append(element("path", { d: `M${x} ${y - 4}h16`, ...stroke }));
    lines.forEach((line, row) => {
      const place = { x: `${x + INDENT}`, y: `${y + LEADING * row}` };
      entry.appendChild(element("text", place)).textContent = line;
    });
    [x, height] = [x + width + GAP, y + LEADING * (lines.length - 1)];
  }
  return { group, height };
}
