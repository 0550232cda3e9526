// Draws a pane of swarms, on the flat canvas over the picture.

import { type Inks, inksOn } from "../stage/lettering";
import type { Pane } from "../stage/panes";
import type { View } from "../stage/view";
import { idOf, Passage, roverAt } from "../swarm/rovers";
import type { Layer } from "../swarm/unpack";
import { paintCrowd, radiusOn } from "./crowd";
import { drawDirections } from "./directions";
import { paintGround, type Shown, shownLayers, type Tones, tonesOf } from "./ground";
import { drawLegend } from "./legend";
import { drawSenses } from "./senses";
import { acrossOf, downOf, type Sheet } from "./sheet";
import { swatchOf } from "./swatches";

/** A click may miss a rover by this many pixels. */
const NEAR = 8;

/** What a pane keeps from one picture to the next. The ground is painted again only when it looks different. */
interface Easel {
  image: ImageData;
  ground: Int32Array;
  groundRestsOn: unknown[];
}

const easels = new WeakMap<CanvasRenderingContext2D, (Easel | undefined)[]>();

/** `slot` is the pane's place in the picture. The context's origin must be at its top left. */
export function drawMap(
  context: CanvasRenderingContext2D,
  view: View,
  { sheet, legend, replays, scenery, ...pane }: Pane & { sheet: Sheet },
  slot: number,
): void {
  const [inks, tones] = [inksOn(scenery), tonesOf(scenery)];
  const { a: ratio, e, f } = context.getTransform();
  const [left, top] = [Math.round(e), Math.round(f)];
  const [width, height] = [
    Math.round(e + sheet.width * ratio) - left,
    Math.round(f + sheet.height * ratio) - top,
  ];
  const solid = replays.find((it) => !it.ghost);
  if (!solid || width < 1 || height < 1) return;
  const fine = { ...sheet, scale: sheet.scale * ratio, width, height };
  const shown = shownLayers(sheet.swarm, solid.frame, view.chart.hidden);

  const image = groundImage(context, slot, fine, shown, tones);
  for (const { replay, frame, ghost } of [...replays.filter((it) => it.ghost), solid]) {
    const swarm = replay.log.swarm ?? sheet.swarm;
    paintCrowd(new Int32Array(image.data.buffer), { ...fine, swarm }, frame, { ratio, ink: inks.ink, ghost });
  }
  context.fillStyle = scenery.background;
  context.fillRect(sheet.width, 0, pane.width - sheet.width, pane.height);
  context.fillRect(0, sheet.height, pane.width, pane.height - sheet.height);
  context.putImageData(image, left, top);
  if (legend && !view.isUnlabelled) {
    const colorsOf = (layer: Layer): string[] => swatchOf(layer, shown, tones);
    drawLegend(context, legend, { scale: sheet.scale, ink: inks.ink, colorsOf });
  }

  context.save();
  context.beginPath();
  context.rect(0, 0, sheet.width, sheet.height);
  context.clip();
  if (!sheet.swarm.torus) drawFence(context, sheet, inks);
  drawDirections(context, sheet, shown, inks.ink);
  const id = solid.index === view.focus ? idOf(view.selected) : undefined;
  const rover = id === undefined ? undefined : roverAt(sheet.swarm, solid.frame, id);
  if (rover) drawSenses(context, sheet, rover, radiusOn(sheet, 1), inks.ink);
  context.restore();
}

/** The id of the rover nearest to a point of the pane, if any is near. */
export function roverNear(sheet: Sheet, frame: number, x: number, y: number): number | undefined {
  const passage = new Passage(sheet.swarm, frame);
  let [least, id]: [number, number?] = [radiusOn(sheet, 1) + NEAR];
  passage.visit((place, pose) => {
    const distance = Math.hypot(acrossOf(sheet, pose.x) - x, downOf(sheet, pose.y) - y);
    if (distance < least) [least, id] = [distance, passage.crowd.ids[place]];
  });
  return id;
}

function groundImage(
  context: CanvasRenderingContext2D,
  slot: number,
  sheet: Sheet,
  shown: Shown[],
  tones: Tones,
): ImageData {
  const { swarm, centre, middle, scale, width, height } = sheet;
  const own = easels.get(context) ?? [];
  easels.set(context, own);
  let easel = own[slot];
  if (easel?.image.width !== width || easel.image.height !== height) {
    const image = new ImageData(width, height);
    easel = own[slot] = { image, ground: new Int32Array(width * height), groundRestsOn: [] };
  }
  const { image, ground, groundRestsOn: before } = easel;
  const now = [...swarm.size, ...centre, ...middle, scale, tones.background, tones.floor];
  easel.groundRestsOn = [...now, ...shown.map((it) => it.picture)];
  if (before.length !== easel.groundRestsOn.length || easel.groundRestsOn.some((it, at) => it !== before[at]))
    paintGround(ground, sheet, shown, tones);
  new Int32Array(image.data.buffer).set(ground);
  return image;
}

function drawFence(context: CanvasRenderingContext2D, sheet: Sheet, { ink }: Inks): void {
  const [width, height] = sheet.swarm.size;
  [context.strokeStyle, context.lineWidth] = [`${ink}b0`, 2];
  context.strokeRect(
    acrossOf(sheet, 0) - 1,
    downOf(sheet, height) - 1,
    width * sheet.scale + 2,
    height * sheet.scale + 2,
  );
}
