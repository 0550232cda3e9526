// The mouse and fingers on the picture: drag to orbit, pan and zoom; click to select; double-click to follow.

import { MathUtils, PerspectiveCamera, Vector3 } from "three";
import { OrbitControls } from "three/addons/controls/OrbitControls.js";

import { FIELD_OF_VIEW, place } from "../stage/camera";
import type { Renderer } from "../stage/renderer";
import type { Player } from "../state/player";
import { steerMaps } from "./swarm/pointer";

/** A press that moves further than this many pixels is a drag. */
const CLICK_SLOP = 5;
/** In milliseconds. A panel that opened any sooner could take the second click of two. */
const DOUBLE_CLICK = 350;

/** `onPickRover` is called when a click has selected one. */
export function steer(player: Player, renderer: Renderer, onPickRover: () => void): void {
  const { canvas } = renderer;
  let pressed = { x: 0, y: 0 };
  canvas.addEventListener("pointerdown", ({ x, y }) => {
    pressed = { x, y };
    // The keys are the replay's again.
    if (document.activeElement instanceof HTMLElement) document.activeElement.blur();
  });
  steerMaps(player, renderer);

  // The controls move a stand-in about the origin, and so need know nothing of what is being followed.
  const standIn = new PerspectiveCamera(FIELD_OF_VIEW);
  const controls = new OrbitControls(standIn, canvas);
  Object.assign(controls, {
    minDistance: 1e-3,
    maxDistance: 100,
    minPolarAngle: 2e-3,
    maxPolarAngle: Math.PI - 2e-3,
  });
  player.orbit.subscribe((orbit) => controls.target.copy(place(standIn, new Vector3(), 1, orbit)));
  controls.addEventListener("change", () => {
    player.orbit.value = {
      bearing: MathUtils.radToDeg(controls.getAzimuthalAngle()),
      height: 90 - MathUtils.radToDeg(controls.getPolarAngle()),
      distance: controls.getDistance(),
      pan: controls.target.toArray(),
    };
  });

  // In a frame, the wheel scrolls the page around it until the reader has pressed on the picture.
  const spareWheel = (event: WheelEvent): void => {
    if (window.self !== window.top && !document.hasFocus() && !event.ctrlKey) event.stopPropagation();
  };
  canvas.parentElement?.addEventListener("wheel", spareWheel, { capture: true, passive: true });

  canvas.addEventListener("click", ({ x, y, offsetX, offsetY, detail }) => {
    if (Math.hypot(x - pressed.x, y - pressed.y) > CLICK_SLOP) return;
    const isMap = !!renderer.paneAt(offsetX, offsetY)?.sheet;
    // By the second click of two, the rover has moved on.
    if (isMap && detail > 1 && player.selected.value !== undefined) return;
    const hit = renderer.pick(offsetX, offsetY);
    player.selected.value = hit?.name;
    if (hit) player.focused.value = player.library.names[hit.replay];
    if (hit && isMap) setTimeout(onPickRover, DOUBLE_CLICK);
  });
  canvas.addEventListener("dblclick", () => {
    const name = player.selected.value;
    if (name !== undefined) player.startFollowing(`object:${name}`);
  });
}
