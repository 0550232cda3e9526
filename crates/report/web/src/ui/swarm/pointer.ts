// The mouse and fingers on a map: drag to pan, and scroll or pinch to zoom about that spot.

import type { Renderer } from "../../stage/renderer";
import { zoomed } from "../../stage/view";
import type { Player } from "../../state/player";

/** So many pixels of the wheel double the scale. A pinch on a touchpad comes as a far finer wheel. */
const DOUBLING = { wheel: 300, pinch: 70 };
const PIXELS_PER_LINE = 30;

/** Takes presses and the wheel on a map before the orbit's controls do. */
export function steerMaps(player: Player, renderer: Renderer): void {
  const { canvas } = renderer;
  const fingers = new Map<number, { x: number; y: number }>();
  /** Where the drag began, which decides its pane. */
  let origin = { x: 0, y: 0 };

  /** Keeps what was under one point of the canvas under another. */
  const move = (from: typeof origin, to: typeof origin, factor: number): void => {
    const pane = renderer.paneAt(origin.x, origin.y);
    if (!pane?.sheet) return;
    const [before, { fit, width, height }] = [player.chart.value, pane.sheet];
    const after = zoomed(before, factor, fit);
    const [was, is] = [before.zoom * fit, after.zoom * fit];
    const [x, y] = [pane.left + width / 2, pane.top + height / 2];
    const pan = [
      before.pan[0] + (from.x - x) / was - (to.x - x) / is,
      before.pan[1] - (from.y - y) / was + (to.y - y) / is,
    ] as const;
    player.chart.value = { ...after, pan };
  };
  const grip = (): typeof origin & { span: number } => {
    const [a, b = a] = [...fingers.values()];
    return { x: (a.x + b.x) / 2, y: (a.y + b.y) / 2, span: Math.hypot(a.x - b.x, a.y - b.y) };
  };

  canvas.addEventListener("pointerdown", (event) => {
    const point = { x: event.offsetX, y: event.offsetY };
    if (!renderer.paneAt(point.x, point.y)?.sheet) return;
    event.stopImmediatePropagation();
    canvas.setPointerCapture(event.pointerId);
    if (fingers.size === 0) origin = point;
    fingers.set(event.pointerId, point);
  });
  canvas.addEventListener("pointermove", ({ pointerId, offsetX: x, offsetY: y }) => {
    if (!fingers.has(pointerId)) return;
    const before = grip();
    fingers.set(pointerId, { x, y });
    const after = grip();
    move(before, after, before.span > 0 && after.span > 0 ? after.span / before.span : 1);
  });
  for (const ending of ["pointerup", "pointercancel"] as const)
    canvas.addEventListener(ending, ({ pointerId }) => fingers.delete(pointerId));

  const scroll = (event: WheelEvent): void => {
    const point = { x: event.offsetX, y: event.offsetY };
    if (!renderer.paneAt(point.x, point.y)?.sheet) return;
    event.stopImmediatePropagation();
    event.preventDefault();
    origin = point;
    const pixels = event.deltaY * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : PIXELS_PER_LINE);
    move(point, point, 2 ** (-pixels / DOUBLING[event.ctrlKey ? "pinch" : "wheel"]));
  };
  canvas.addEventListener("wheel", scroll, { passive: false });
}
