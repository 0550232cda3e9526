// The key to a map, and its scale. They are in the picture, so that exports have them too.

import { squareSide } from "../stage/surroundings";
import { kindsOf, outlineOf, type Shape, swatchOf } from "../swarm/livery";
import type { Sheet } from "./sheet";

const ROW = 17;
const WIDEST = 130;
/** The longest bar of the scale, in pixels. */
const BAR = 70;

interface Entry {
  label: string;
  colors: string[];
  /** A layer has none. */
  shape?: Shape;
  isLaden?: boolean;
}

export interface Inks {
  ink: string;
  paper: string;
  isLight: boolean;
}

/** At the bottom left, and no higher than half the pane. */
export function drawLegend(
  context: CanvasRenderingContext2D,
  { swarm, scale, height }: Sheet,
  hidden: readonly string[],
  { ink, paper, isLight }: Inks,
): void {
  const kinds = kindsOf(swarm).map(({ label, color, shape }): Entry => ({ label, colors: [color], shape }));
  const laden = swarm.hasLoads ? [{ ...kinds[0], label: "laden", colors: ["#909090"], isLaden: true }] : [];
  const layers = swarm.layers
    .filter(({ name }) => !hidden.includes(name))
    .map((layer): Entry => ({ label: layer.name, colors: swatchOf(layer, isLight) }));
  const all = [...kinds, ...laden, ...layers];
  const room = Math.max(Math.floor(height / 2 / ROW) - 1, 1);
  const more: Entry = { label: `${all.length - room + 1} more`, colors: [] };
  const entries = (all.length > room ? [...all.slice(0, room - 1), more] : all).map((entry) => {
    const share = WIDEST / context.measureText(entry.label).width;
    return share < 1
      ? { ...entry, label: `${entry.label.slice(0, entry.label.length * share - 1)}…` }
      : entry;
  });

  const metres = squareSide(BAR / 1.3 / scale);
  const [bar, length] = [metres * scale, `${metres} m`];
  const widths = entries.map(({ label }) => 18 + context.measureText(label).width);
  const width = Math.max(...widths, bar + 6 + context.measureText(length).width) + 16;
  const top = height - 14 - (entries.length + 1) * ROW;
  context.fillStyle = paper;
  context.beginPath();
  context.roundRect(6, top, width, height - 6 - top, 8);
  context.fill();
  entries.forEach((entry, row) => drawEntry(context, entry, top + 4 + (row + 0.5) * ROW, ink));
  context.fillStyle = ink;
  context.fillRect(14, height - 11 - ROW / 2, bar, 2);
  context.fillText(length, 20 + bar, height - 10 - ROW / 2);
}

function drawEntry(context: CanvasRenderingContext2D, entry: Entry, y: number, ink: string): void {
  const { label, colors, shape, isLaden } = entry;
  context.save();
  context.translate(20, y);
  context.scale(5.5, 5.5);
  colors.forEach((color, index) => {
    context.fillStyle = color;
    if (shape) context.fill(new Path2D(outlineOf(shape)));
    else context.fillRect((2 * index) / colors.length - 1, -1, 2 / colors.length, 2);
  });
  context.fillStyle = ink;
  context.beginPath();
  if (isLaden) context.arc(0, 0, 0.36, 0, 2 * Math.PI);
  context.fill();
  context.restore();
  context.fillStyle = ink;
  context.fillText(label, 32, y + 0.5);
}
