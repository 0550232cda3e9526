// The key to a map, and its scale. They are in the picture, so that exports have them too.

import { squareSide } from "../stage/surroundings";
import { kindsOf, outlineOf, type Shape, swatchOf } from "../swarm/livery";
import type { Swarm } from "../swarm/unpack";
import type { Sheet } from "./sheet";

// All in the pixels of a page.
const ROW = 17;
const MARGIN = 6;
const PADDING = 8;
const WIDEST_LABEL = 150;
const ICON = 12;
const LONGEST_BAR = 70;

interface Entry {
  label: string;
  /** Of what is drawn before the label. */
  width: number;
  /** About the origin, which is the middle of that. */
  draw: (context: CanvasRenderingContext2D) => void;
}

export interface Inks {
  ink: string;
  paper: string;
  isLight: boolean;
}

/** A column where there is room beside the map, and otherwise rows under it, which hide less. */
export function drawLegend(
  context: CanvasRenderingContext2D,
  sheet: Sheet,
  hidden: readonly string[],
  inks: Inks,
): void {
  const entries = [scaleOf(sheet, inks), ...entriesOf(sheet.swarm, hidden, inks)].map((entry) => {
    const share = WIDEST_LABEL / context.measureText(entry.label).width;
    const label = share < 1 ? `${entry.label.slice(0, entry.label.length * share - 1)}…` : entry.label;
    return { ...entry, label, length: entry.width + 5 + context.measureText(label).width };
  });
  const beside = (sheet.width - sheet.swarm.size[0] * sheet.fit) / 2 - MARGIN - 2 * PADDING;
  const isColumn = entries.every(({ length }) => length <= beside);
  const room = sheet.width - 2 * (MARGIN + PADDING);

  let [x, row] = [0, -1];
  const laid = entries.map((entry) => {
    if (row < 0 || isColumn || x + entry.length > room) [x, row] = [0, row + 1];
    const place = { ...entry, x, row };
    x += entry.length + 12;
    return place;
  });
  // What does not fit is left to the Swarm tab.
  const rows = Math.min(row + 1, Math.max(Math.floor(((isColumn ? 0.75 : 0.25) * sheet.height) / ROW), 1));
  const shown = laid.filter((it) => it.row < rows);
  const [width, height] = [
    Math.max(...shown.map((it) => it.x + it.length)) + 2 * PADDING,
    rows * ROW + PADDING,
  ];
  const top = sheet.height - MARGIN - height;
  context.fillStyle = inks.paper;
  context.beginPath();
  context.roundRect(MARGIN, top, width, height, PADDING);
  context.fill();
  for (const entry of shown) {
    context.save();
    context.translate(
      MARGIN + PADDING + entry.x + entry.width / 2,
      top + PADDING / 2 + (entry.row + 0.5) * ROW,
    );
    context.fillStyle = inks.ink;
    context.fillText(entry.label, entry.width / 2 + 5, 0.5);
    entry.draw(context);
    context.restore();
  }
}

function scaleOf({ scale }: Sheet, { ink }: Inks): Entry {
  const metres = squareSide(LONGEST_BAR / 1.3 / scale);
  return bands(`${metres} m`, [ink], metres * scale, 2);
}

function entriesOf(swarm: Swarm, hidden: readonly string[], { ink, isLight }: Inks): Entry[] {
  const kinds = kindsOf(swarm);
  const layers = swarm.layers.filter(({ name }) => !hidden.includes(name));
  return [
    ...kinds.map(({ label, color, shape }) => rover(label, color, shape)),
    ...(swarm.hasLoads ? [rover("laden", "#909090", kinds[0].shape, ink)] : []),
    ...layers.map((layer) => bands(layer.name, swatchOf(layer, isLight), ICON, ICON)),
  ];
}

/** `load` is the colour of its dot, if it has one. */
function rover(label: string, color: string, shape: Shape, load?: string): Entry {
  const draw = (context: CanvasRenderingContext2D): void => {
    context.scale(ICON / 2, ICON / 2);
    context.fillStyle = color;
    context.fill(new Path2D(outlineOf(shape)));
    if (!load) return;
    context.fillStyle = load;
    context.beginPath();
    context.arc(0, 0, 0.36, 0, 2 * Math.PI);
    context.fill();
  };
  return { label, width: ICON, draw };
}

function bands(label: string, colors: string[], width: number, height: number): Entry {
  const draw = (context: CanvasRenderingContext2D): void =>
    colors.forEach((color, index) => {
      context.fillStyle = color;
      context.fillRect(width * (index / colors.length - 0.5), -height / 2, width / colors.length, height);
    });
  return { label, width, draw };
}
