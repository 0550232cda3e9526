// Runs the clock and keeps the screen up to date, for the life of the page. While nothing changes, nothing is
// drawn.

import { MathUtils } from "three";

import { drawOverlay } from "../stage/overlay";
import type { Renderer } from "../stage/renderer";
import type { Follow, View } from "../stage/view";
import type { Player } from "../state/player";

/** How long the camera takes from one subject to another, in milliseconds. */
const GLIDE = 450;
/** A longer wait between two pictures, in milliseconds, is a hidden tab or a stall, and is not played. */
const LONGEST_WAIT = 1000;

export function animate(player: Player, renderer: Renderer, overlay: CanvasRenderingContext2D): void {
  const { clock } = player;
  let isDue = false;
  let lastTick: number | undefined;
  let drawn: Pick<View, "follow" | "shown"> | undefined;
  let glide: { from: Follow; start: number } | undefined;

  const frame = (now: number): void => {
    if (clock.isPlaying.value && lastTick !== undefined && now - lastTick < LONGEST_WAIT)
      clock.tick((now - lastTick) / 1000);
    lastTick = clock.isPlaying.value ? now : undefined;
    isDue = false;

    const view = player.view.value;
    if (drawn?.shown === view.shown && drawn.follow !== view.follow)
      glide = { from: drawn.follow, start: now };
    if (glide && now > glide.start + GLIDE) glide = undefined;
    draw({
      ...view,
      glide: glide && { from: glide.from, share: MathUtils.smoothstep(now - glide.start, 0, GLIDE) },
    });
    drawn = { follow: view.follow, shown: view.shown };
    if (clock.isPlaying.value || glide) request();
  };

  const draw = (view: View): void => {
    const { clientWidth: width, clientHeight: height } = renderer.canvas;
    if (width === 0 || height === 0 || view.shown.length === 0) return;
    const ratio = Math.min(devicePixelRatio, 2);
    const panes = renderer.draw(view, { width, height, ratio });
    const { canvas } = overlay;
    if (canvas.width !== renderer.canvas.width || canvas.height !== renderer.canvas.height) {
      [canvas.width, canvas.height] = [renderer.canvas.width, renderer.canvas.height];
    }
    overlay.setTransform(ratio, 0, 0, ratio, 0, 0);
    overlay.clearRect(0, 0, width + 1, height + 1);
    drawOverlay(overlay, view, panes);
  };

  const request = (): void => {
    if (!isDue) requestAnimationFrame(frame);
    isDue = true;
  };

  player.view.subscribe(request);
  clock.isPlaying.subscribe(request);
  new ResizeObserver(request).observe(renderer.canvas);
  renderer.canvas.addEventListener("webglcontextrestored", request);
}
