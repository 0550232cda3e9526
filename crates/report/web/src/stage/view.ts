// All that decides a picture. The screen, a video's frames and a link are all views, so they cannot disagree.

import type { Scene } from "../log/format";
import { toHex } from "../replay/look";
import { hasSoftBodies, type Replay, type Styled } from "../replay/replay";

export type Theme = "light" | "dark";
export type Layout = "side" | "ghosts";

/** `auto`, `nothing`, `contestant:INDEX` or `object:NAME`. */
export type Follow = string;

/** The camera, relative to the shot that it frames. Lengths are in units of the distance that just fits that. */
export interface Orbit {
  /** Degrees about Y, from Z towards X. */
  bearing: number;
  /** Degrees above the horizon. */
  height: number;
  distance: number;
  pan: readonly [number, number, number];
}

export const HOME: Orbit = { bearing: 22, height: 22, distance: 1, pan: [0, 0, 0] };
const FROM_THE_SIDE: Orbit = { ...HOME, bearing: 6, height: 10 };

/** The camera that a replay opens with. Soft bodies move in one plane, so they are seen from the side. */
export function homeOf(replay: Replay | undefined): Orbit {
  return replay && hasSoftBodies(replay) ? FROM_THE_SIDE : HOME;
}

/** The camera over a swarm's map, relative to what it frames, and the layers that are left out. */
export interface Chart {
  /** At 1, the subject just fits. */
  zoom: number;
  /** In metres along the map's X and Y. */
  pan: readonly [number, number];
  hidden: readonly string[];
}

export const WHOLE_CHART: Chart = { zoom: 1, pan: [0, 0], hidden: [] };
const ZOOMS = { least: 0.01, most: 1e5 };
/** The most pixels of a page to a metre. */
export const LARGEST_SCALE = 200;

/** `fit` is the scale at a zoom of 1, if that is known. */
export function zoomed(chart: Chart, factor: number, fit = 0): Chart {
  const most = Math.min(Math.max(LARGEST_SCALE / fit, 1), ZOOMS.most);
  return { ...chart, zoom: Math.min(Math.max(chart.zoom * factor, ZOOMS.least), most) };
}

export interface Overlays {
  labels: boolean;
  trails: boolean;
  contacts: boolean;
  /** Shaded quarters, without which a round part would not be seen to turn. */
  spin: boolean;
  /** Lighter and darker parts, without which a robot is one lump of colour. */
  shades: boolean;
}

export const USUAL_OVERLAYS: Overlays = {
  labels: true,
  trails: true,
  contacts: false,
  spin: true,
  shades: true,
};

/** The surroundings, with every default filled in. */
export interface Scenery {
  background: string;
  ground: "squares" | "plain" | "none";
  groundColor: string;
  water: boolean;
  lightBearing: number;
  lightHeight: number;
  brightness: number;
  shadows: boolean;
}

export interface View {
  shown: readonly Styled[];
  /** Which of them is solid among ghosts, and has the selection. */
  focus: number;
  layout: Layout;
  /** Of replays side by side, only this one fills the picture, but at the scale that all share. */
  only?: number;
  time: number;
  follow: Follow;
  /** Only on the screen, while the camera moves over from what it followed before. */
  glide?: { from: Follow; share: number };
  orbit: Orbit;
  chart: Chart;
  theme: Theme;
  /** They hold for every replay, over what its log says. */
  sceneChanges: Scene;
  overlays: Overlays;
  /** Leaves the labels out, but keeps the room that a map's legend takes. */
  isUnlabelled?: boolean;
  /** The name of an object to outline, or of a rover whose senses are drawn. */
  selected?: string;
}

const THEMES = {
  light: { background: "#f4f6f8", groundColor: "#e3e7ec" },
  dark: { background: "#15181d", groundColor: "#2c323b" },
};

const UNDER_WATER: typeof THEMES = {
  light: { background: "#8ccbe3", groundColor: "#9fcdd6" },
  dark: { background: "#0d3652", groundColor: "#1b4a60" },
};

export function sceneOf(replay: Replay | undefined, changes: Scene): Scene {
  return { ...replay?.log.notes.scene, ...changes };
}

export function sceneryOf(scene: Scene, theme: Theme): Scenery {
  const usual = (scene.water ? UNDER_WATER : THEMES)[theme];
  return {
    background: scene.background ? toHex(scene.background) : usual.background,
    ground: scene.ground ?? "squares",
    groundColor: scene.groundColor ? toHex(scene.groundColor) : usual.groundColor,
    water: scene.water ?? false,
    lightBearing: scene.lightBearing ?? -35,
    lightHeight: scene.lightHeight ?? 55,
    brightness: scene.brightness ?? 1,
    shadows: scene.shadows ?? true,
  };
}
