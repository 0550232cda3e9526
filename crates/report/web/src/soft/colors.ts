// The colours of voxels, as red, green and blue as displayed. The `replay` crate's `soft/slabs.rs` has the same.

import { MATERIALS } from "./unpack";

type Rgb = readonly number[];

/** Of rigid and soft voxels and of the two actuators, after Evolution Gym's. */
const COLORS = [
  [0.22, 0.23, 0.26],
  [0.8, 0.8, 0.8],
  [0.99, 0.56, 0.22],
  [0.36, 0.66, 0.88],
];
/** A darker outline would not show on a rigid voxel. */
const RIGID_OUTLINE = [0.44, 0.46, 0.5];
/** How far a full command takes an actuator towards black as it contracts, and towards white as it expands. */
const CONTRACTED = 0.35;
const EXPANDED = 0.5;
const [BLACK, WHITE] = [0, 1].map((it) => [it, it, it]);

export interface VoxelColors {
  face: Rgb;
  outline: Rgb;
}

export type Palette = (material: number, command: number) => VoxelColors;

/** `own` is the colour of the body's object. Fixed voxels have it, and it tints the others of any body but a robot. */
export function paletteOf(own: Rgb, isRobot: boolean): Palette {
  return (material, command) => {
    const usual = COLORS.at(material - 1) ?? own;
    const neutral = isRobot ? usual : mixed(usual, own, 0.55);
    const darker = mixed(BLACK, neutral, isRobot ? 0.4 : 0.72);
    return {
      face: shaded(neutral, command),
      outline: isRobot && material === MATERIALS.rigid ? RIGID_OUTLINE : darker,
    };
  };
}

/** A ghost has one colour, whatever its materials. */
export function ghostPalette(color: Rgb): Palette {
  return (_, command) => ({ face: shaded(color, command), outline: mixed(BLACK, color, 0.4) });
}

function shaded(neutral: Rgb, command: number): Rgb {
  const size = Math.min(Math.abs(command), 1);
  return command < 0 ? mixed(neutral, BLACK, CONTRACTED * size) : mixed(neutral, WHITE, EXPANDED * size);
}

function mixed(from: Rgb, to: Rgb, share: number): Rgb {
  return from.map((part, at) => part + share * (to[at] - part));
}
