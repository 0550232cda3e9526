// The key to the materials of soft robots. Lengths are in the pixels of a page.

import { toHex } from "../replay/look";
import type { Styled } from "../replay/replay";
import { type Inks, lengthOf } from "../stage/lettering";
import type { Rectangle } from "../stage/tags";
import { paletteOf } from "./colors";
import { isActuator, MATERIALS } from "./unpack";

const NAMES = ["rigid", "soft", "horizontal actuator", "vertical actuator", "fixed"];
const NOTE = "dark contracts, light expands";
const [MARGIN, ROW, SWATCH] = [8, 17, { width: 24, height: 11 }];
/** A pane that is fewer legends wide or high than this gets none, since it would hide the robot. */
const ROOM = { across: 2.8, down: 1.9 };

interface Entry {
  name: string;
  /** An actuator has one for contracting, one for rest and one for expanding. */
  faces: string[];
  outline: string;
}

/** Draws it in the top right corner of a pane, and returns the place that it took, if any. */
export function drawSoftLegend(
  context: CanvasRenderingContext2D,
  styled: Styled,
  pane: { width: number; height: number },
  { ink, paper }: Inks,
): Rectangle | undefined {
  const entries = entriesOf(styled);
  const notes = entries.some(({ faces }) => faces.length > 1) ? [NOTE] : [];
  const lengths = [...entries.map(({ name }) => SWATCH.width + 6 + lengthOf(name)), ...notes.map(lengthOf)];
  const [width, height] = [Math.max(...lengths) + 2 * MARGIN, lengths.length * ROW + MARGIN];
  if (entries.length === 0 || pane.width < ROOM.across * width || pane.height < ROOM.down * height)
    return undefined;

  const place = { x: pane.width - width - MARGIN, y: MARGIN, width, height };
  const [left, middleOf] = [
    place.x + MARGIN,
    (row: number): number => place.y + MARGIN / 2 + (row + 0.5) * ROW,
  ];
  context.fillStyle = paper;
  context.beginPath();
  context.roundRect(place.x, place.y, width, height, 6);
  context.fill();
  entries.forEach(({ name, faces, outline }, row) => {
    const [top, step] = [middleOf(row) - SWATCH.height / 2, SWATCH.width / faces.length];
    faces.forEach((face, at) => {
      context.fillStyle = face;
      context.fillRect(left + at * step, top, step, SWATCH.height);
    });
    [context.strokeStyle, context.lineWidth] = [outline, 1];
    context.strokeRect(left, top, SWATCH.width, SWATCH.height);
    context.fillStyle = ink;
    context.fillText(name, left + SWATCH.width + 6, middleOf(row));
  });
  context.fillStyle = `${ink}b0`;
  for (const note of notes) context.fillText(note, left, middleOf(entries.length));
  return place;
}

/** The materials that the robots have, and fixed terrain. */
function entriesOf({ replay, looks }: Styled): Entry[] {
  const shown = replay.parts.filter(({ soft, index }) => soft && !looks[index].hidden);
  return Object.values(MATERIALS).flatMap((material) => {
    const part = shown.find(
      ({ soft, contestant }) =>
        soft?.materials.includes(material) && (contestant !== undefined || material === MATERIALS.fixed),
    );
    if (!part) return [];
    const palette = paletteOf(looks[part.index].color, part.contestant !== undefined);
    const faces = (isActuator(material) ? [-1, 0, 1] : [0]).map((it) => toHex(palette(material, it).face));
    return { name: NAMES[material - 1], faces, outline: toHex(palette(material, 0).outline) };
  });
}
