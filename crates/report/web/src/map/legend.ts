// The key to a map, and its scale. They are in the picture, so that exports have them too, and they have a strip of the
// pane to themselves, so that they hide none of the map.

import { lengthOf, shortened } from "../stage/lettering";
import { squareSide } from "../stage/surroundings";
import { type Kind, kindsOf, outlineOf } from "../swarm/livery";
import type { Layer, Swarm } from "../swarm/unpack";

// All in the pixels of a page.
const ROW = 17;
const PADDING = 6;
const WIDEST_LABEL = 150;
const ICON = 12;
/** After an icon, and after a label. */
const GAPS = [5, 12];
const LONGEST_BAR = 70;
/** The greatest shares of a pane that a legend takes. What does not fit is left to the Swarm tab. */
const LARGEST_SHARE = { width: 0.5, height: 0.3 };

type Entry = { label: string } & ({ kind: Kind; isLaden?: boolean } | { layer: Layer });

/** A legend as it lies in a pane. */
export interface Legend {
  /** The size of what is left for the map, at the pane's top left. */
  room: [width: number, height: number];
  /** Each with the middle of its left edge. The first has no entry, and is the scale. */
  slots: { entry?: Entry; x: number; y: number }[];
}

/** In a column on the right or in rows below, whichever holds more of it, or else leaves the map larger. */
export function layLegend(swarm: Swarm, hidden: readonly string[], width: number, height: number): Legend {
  const entries = [undefined, ...entriesOf(swarm, hidden)];
  const [column, rows] = [inColumn(entries, width, height), inRows(entries, width, height)];
  const scaleBeside = ({ room }: Legend): number =>
    Math.min(room[0] / swarm.size[0], room[1] / swarm.size[1]);
  return (column.slots.length - rows.slots.length || scaleBeside(column) - scaleBeside(rows)) > 0
    ? column
    : rows;
}

function inColumn(entries: (Entry | undefined)[], width: number, height: number): Legend {
  const strip = Math.ceil(Math.max(...entries.map(lengthOfEntry))) + 2 * PADDING;
  const fitting =
    strip > LARGEST_SHARE.width * width ? [] : entries.slice(0, Math.max(height - 2 * PADDING, 0) / ROW);
  const top = height - PADDING - fitting.length * ROW;
  return {
    room: [width - strip, height],
    slots: fitting.map((entry, row) => ({ entry, x: width - strip + PADDING, y: top + (row + 0.5) * ROW })),
  };
}

function inRows(entries: (Entry | undefined)[], width: number, height: number): Legend {
  let [next, row] = [PADDING, 0];
  const laid = entries.map((entry) => {
    if (entry && next + lengthOfEntry(entry) > width - PADDING) [next, row] = [PADDING, row + 1];
    const x = next;
    next += lengthOfEntry(entry) + GAPS[1];
    return { entry, x, row };
  });
  const rows = Math.min(row + 1, Math.floor((LARGEST_SHARE.height * height) / ROW));
  const top = height - rows * ROW - (rows > 0 ? PADDING : 0);
  return {
    room: [width, top],
    slots: laid
      .filter((it) => it.row < rows)
      .map((it) => ({ ...it, y: top + PADDING / 2 + (it.row + 0.5) * ROW })),
  };
}

/** The scale has room for its longest bar, so that nothing shifts as the map is zoomed. */
function lengthOfEntry(entry: Entry | undefined): number {
  return (entry ? ICON : LONGEST_BAR) + GAPS[0] + lengthOf(entry?.label ?? "500 m");
}

function entriesOf(swarm: Swarm, hidden: readonly string[]): Entry[] {
  const kinds = kindsOf(swarm);
  const entries: Entry[] = [
    ...kinds.map((kind) => ({ label: kind.label, kind })),
    ...(swarm.hasLoads ? [{ label: "laden", kind: kinds[0], isLaden: true }] : []),
    ...swarm.layers
      .filter(({ name }) => !hidden.includes(name))
      .map((layer) => ({ label: layer.name, layer })),
  ];
  return entries.map((entry) => ({ ...entry, label: shortened(entry.label, WIDEST_LABEL) }));
}

/** `scale` is the map's pixels to a metre. */
export function drawLegend(
  context: CanvasRenderingContext2D,
  { slots }: Legend,
  { scale, ink, colorsOf }: { scale: number; ink: string; colorsOf: (layer: Layer) => string[] },
): void {
  const metres = squareSide(LONGEST_BAR / 1.3 / scale);
  for (const { entry, x, y } of slots) {
    context.save();
    context.translate(x, y);
    context.fillStyle = ink;
    context.fillText(entry?.label ?? `${metres} m`, (entry ? ICON : metres * scale) + GAPS[0], 0.5);
    if (!entry) context.fillRect(0, -1, metres * scale, 2);
    else if ("layer" in entry) drawBands(context, colorsOf(entry.layer));
    else drawRover(context, entry.kind, entry.isLaden ? ink : undefined);
    context.restore();
  }
}

/** `load` is the colour of its dot, if it has one. */
function drawRover(context: CanvasRenderingContext2D, { color, shape }: Kind, load?: string): void {
  context.transform(ICON / 2, 0, 0, ICON / 2, ICON / 2, 0);
  context.fillStyle = color;
  context.fill(new Path2D(outlineOf(shape)));
  if (!load) return;
  context.fillStyle = load;
  context.beginPath();
  context.arc(0, 0, 0.36, 0, 2 * Math.PI);
  context.fill();
}

function drawBands(context: CanvasRenderingContext2D, colors: string[]): void {
  colors.forEach((color, index) => {
    context.fillStyle = color;
    context.fillRect((ICON * index) / colors.length, -ICON / 2, ICON / colors.length, ICON);
  });
}
