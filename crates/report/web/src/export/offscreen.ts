// Draws views at any size, away from the screen.

import { Fault } from "../log/fault";
import { drawOverlay } from "../stage/overlay";
import { Renderer } from "../stage/renderer";
import type { View } from "../stage/view";

export const SMALLEST_SIDE = 16;
export const LONGEST_SIDE = 8192;
/** Labels and lines keep the share of a picture that they would have on a page this wide. */
const PAGE_WIDTH = 900;

export function isSide(pixels: number): boolean {
  return Number.isInteger(pixels) && pixels >= SMALLEST_SIDE && pixels <= LONGEST_SIDE;
}

export function checkSides(width: number, height: number): void {
  if (!isSide(width) || !isSide(height)) {
    const sides = `whole numbers from ${SMALLEST_SIDE} to ${LONGEST_SIDE}`;
    throw new Fault(`A picture's sides must be ${sides}, and this one would be ${width} by ${height}.`);
  }
}

export function blankCanvas(width: number, height: number): CanvasRenderingContext2D {
  checkSides(width, height);
  const context = Object.assign(document.createElement("canvas"), { width, height }).getContext("2d", {
    alpha: false,
  });
  if (!context) throw new Fault("This browser cannot make so large a picture.");
  return context;
}

/** Lends `work` a way to draw views onto one canvas, which each call returns. */
export async function offscreen<T>(
  width: number,
  height: number,
  work: (draw: (view: View) => HTMLCanvasElement) => Promise<T>,
  pageWidth = PAGE_WIDTH,
): Promise<T> {
  const context = blankCanvas(width, height);
  const renderer = new Renderer(document.createElement("canvas"), true);
  const ratio = Math.max(1, Math.min(width, 2 * height) / pageWidth);
  try {
    return await work((given) => {
      // An outline is only for the screen, but a rover's senses are part of the picture.
      const view = given.shown[given.focus].replay.log.swarm ? given : { ...given, selected: undefined };
      const panes = renderer.draw(view, { width: width / ratio, height: height / ratio, ratio });
      if (!renderer.isWhole) throw new Fault("This browser cannot make so large a picture.");
      context.resetTransform();
      context.drawImage(renderer.canvas, 0, 0);
      context.scale(ratio, ratio);
      drawOverlay(context, view, panes);
      return context.canvas;
    });
  } finally {
    renderer.dispose();
  }
}

export async function asPng(canvas: HTMLCanvasElement): Promise<Blob> {
  const blob = await new Promise<Blob | null>((resolve) => canvas.toBlob(resolve));
  if (!blob) throw new Fault("This browser cannot make so large a picture.");
  return blob;
}

export function picture(view: View, width: number, height: number): Promise<Blob> {
  return offscreen(width, height, (draw) => asPng(draw(view)));
}
