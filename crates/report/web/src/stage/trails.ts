// The way that each centre of mass has come.

import { Group, Vector3 } from "three";
import { Line2 } from "three/addons/lines/Line2.js";
import { LineGeometry } from "three/addons/lines/LineGeometry.js";
import { LineMaterial } from "three/addons/lines/LineMaterial.js";

import type { Track } from "../log/track";
import { toHex } from "../replay/look";
import { colorOf, type Styled } from "../replay/replay";
import { moves, spread, vectorAt } from "../replay/pose";

const MOST_POINTS = 4000;
/** In the pixels of a page. */
const WIDTH = 2.5;

export class Trails {
  readonly group = new Group();
  private readonly lines: Line2[];
  /** Frames from one point to the next. */
  private readonly stride: number;

  /** A log without contestants gets a trail for its lead. */
  constructor(styled: Styled, ghost: string | undefined) {
    const [{ contestants, framing, log }, { looks }] = [styled.replay, styled];
    const frames = spread(0, log.frames - 1, Math.max(2, Math.min(log.frames, MOST_POINTS)));
    const line = (path: Track, color: string): Line2 => {
      const points = frames.map((frame) => vectorAt(path, frame, new Vector3()));
      const made = new Line2(
        new LineGeometry().setFromPoints(points),
        new LineMaterial({ color: ghost ?? color }),
      );
      this.group.add(made);
      return made;
    };
    const { lead } = framing;
    const hasLead = contestants.length === 0 && moves(lead) && !looks[lead.index].hidden;
    const visible = contestants.filter(({ parts }) => parts.some((part) => !looks[part.index].hidden));
    this.stride = frames[1] || 1;
    this.lines = visible.flatMap((it) => (it.path ? [line(it.path, colorOf(it, styled))] : []));
    if (hasLead)
      this.lines.push(line(lead.motion.t, toHex(looks[lead.index].color.map((part) => part * 0.75))));
  }

  showUpTo(frame: number, pixelRatio: number): void {
    this.group.visible = frame >= this.stride;
    for (const { geometry, material } of this.lines) {
      geometry.instanceCount = Math.floor(frame / this.stride);
      material.linewidth = WIDTH * pixelRatio;
    }
  }

  dispose(): void {
    for (const { geometry, material } of this.lines) {
      geometry.dispose();
      material.dispose();
    }
  }
}
