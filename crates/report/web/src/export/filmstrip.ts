// A figure for a paper: evenly spaced moments, each under its time, and perhaps a QR code to the replay.

import { Fault } from "../log/fault";
import { spread } from "../replay/pose";
import { hasGhostsIn } from "../stage/ghosts";
import { FONT } from "../stage/lettering";
import { captionOf } from "../stage/overlay";
import type { View } from "../stage/view";
import { asPng, blankCanvas, checkSides, offscreen, SMALLEST_SIDE } from "./offscreen";
import { qrCode } from "./qr";

const MOST_PANELS = 48;

export interface Strip {
  /** Of the whole figure. */
  width: number;
  /** Each panel has the shape of `width` by this. */
  height: number;
  panels: number;
  columns: number;
  range: [number, number];
  link?: string;
}

/** Replays that are side by side get a strip each, one under another. */
export async function filmstrip(view: View, strip: Strip): Promise<Blob> {
  const { width, height, panels, range, link } = strip;
  checkSides(width, height);
  if (![panels, strip.columns].every((it) => Number.isInteger(it) && it >= 1 && it <= MOST_PANELS)) {
    throw new Fault(`The numbers of panels and columns must be from 1 to ${MOST_PANELS}.`);
  }
  const columns = Math.min(strip.columns, panels);
  const views = hasGhostsIn(view) ? [view] : view.shown.map((_, only): View => ({ ...view, only }));
  const code = link === undefined ? undefined : qrCode(link);
  if (link !== undefined && !code) throw new Fault("The link is too long for a QR code.");

  const [gap, line] = [Math.ceil(width / 300), Math.ceil(width / 45)];
  // Whole pixels to each square, or the code would blur.
  const codeSide = code ? code.side * Math.max(2, Math.floor(width / 7 / code.side)) : 0;
  const across = Math.floor((width - codeSide + gap) / columns);
  const panelWidth = Math.max(across - gap, 0);
  const panelHeight = Math.round((panelWidth * height) / width);
  if (Math.min(panelWidth, panelHeight) < SMALLEST_SIDE) {
    throw new Fault(
      `Each panel would be only ${panelWidth} by ${panelHeight}. Set a greater width, or fewer columns.`,
    );
  }
  const heading = views.length > 1 ? line : 0;
  const stripHeight = heading + Math.ceil(panels / columns) * (panelHeight + line);
  const context = blankCanvas(width, Math.max(views.length * stripHeight, codeSide));
  context.fillStyle = "white";
  context.fillRect(0, 0, width, context.canvas.height);
  context.fillStyle = "black";
  context.font = `${0.6 * line}px ${FONT}`;
  context.textBaseline = "middle";

  const times = spread(...range, panels);
  const decimals = Math.max(0, 1 - Math.floor(Math.log10((range[1] - range[0]) / panels || 1)));
  const drawPanels = (draw: (view: View) => HTMLCanvasElement): Promise<void> => {
    views.forEach((one, row) => {
      context.textAlign = "left";
      if (heading > 0) context.fillText(captionOf(view.shown, row), 0, row * stripHeight + line / 2);
      context.textAlign = "center";
      times.forEach((time, panel) => {
        const left = (panel % columns) * across;
        const top = row * stripHeight + heading + Math.floor(panel / columns) * (panelHeight + line);
        // Said once, the labels hold for the whole strip.
        context.drawImage(draw({ ...one, time, isUnlabelled: panel > 0 }), left, top);
        context.fillText(`${time.toFixed(decimals)} s`, left + panelWidth / 2, top + panelHeight + line / 2);
      });
    });
    return Promise.resolve();
  };
  await offscreen(panelWidth, panelHeight, drawPanels, (1100 * panelWidth) / width);

  if (code) {
    context.setTransform(codeSide / code.side, 0, 0, codeSide / code.side, width - codeSide, 0);
    context.fill(new Path2D(code.path));
  }
  return asPng(context.canvas);
}
