// Tells a robot's parts apart by making them lighter and darker. Its hue still tells it from other robots.

import { Color, SRGBColorSpace } from "three";

import type { Look } from "../replay/look";
import type { Replay } from "../replay/replay";

/**
 * How far each part in turn goes towards white or, below zero, towards black. Parts that are joined are mostly close in
 * that order, so each step is far from the two before it. The first part has the robot's own colour.
 */
const STEPS = [0, 0.5, -0.34, 0.25, -0.17, 0.68, -0.48];

/** The colour of each part. One that differs from its robot's first part is already told apart, and stays as it is. */
export function shadedColors({ contestants }: Replay, looks: readonly Look[]): Color[] {
  const colors = looks.map((look) => look.color);
  for (const { parts } of contestants) {
    const owners = [...new Set(parts.map((part) => part.owner))];
    const places = new Map(owners.map((owner, place) => [owner, place]));
    for (const { index, owner } of parts) {
      if (String(looks[index].color) !== String(looks[parts[0].index].color)) continue;
      const step = STEPS[(places.get(owner) ?? 0) % STEPS.length];
      colors[index] = colors[index].map((channel) => channel + step * (step > 0 ? 1 - channel : channel));
    }
  }
  return colors.map(displayed);
}

/** From red, green and blue as they are displayed. */
export function displayed([red, green, blue]: readonly number[]): Color {
  return new Color().setRGB(red, green, blue, SRGBColorSpace);
}
