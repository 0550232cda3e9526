// What is drawn flat, over the picture: labels, contact forces, the selection and captions. It goes on a
// canvas, so that exports have it too.

import { MathUtils, Matrix4, Vector2, Vector3 } from "three";

import { lastUpTo } from "../log/track";
import { drawMap } from "../map/draw";
import { cornersOf } from "../replay/framing";
import { toHex } from "../replay/look";
import { matrixAt, vectorAt } from "../replay/pose";
import { colorOf, hasSoftBodies, type Replay } from "../replay/replay";
import { boundsOf } from "../replay/shapes";
import { boxAt } from "../soft/body";
import { drawSoftLegend } from "../soft/legend";
import { inksOn, LABEL_FONT, lengthOf, shortened } from "./lettering";
import type { Pane, Placed } from "./panes";
import { freePlace, type Rectangle } from "./tags";
import type { View } from "./view";

const TAG_HEIGHT = 20;
const LONGEST_LABEL = 200;
const MOST_LABELS = 30;
const FORCE_COLORS = { ground: "#009e73", body: "#cc79a7" };

/** Draws in the pixels of a page: scale the context first. */
export function drawOverlay(context: CanvasRenderingContext2D, view: View, panes: Pane[]): void {
  for (const [slot, pane] of panes.entries()) {
    context.save();
    context.translate(pane.left, pane.top);
    context.beginPath();
    context.rect(0, 0, pane.width, pane.height);
    context.clip();
    const pen = new Pen(context, pane, view);
    const { sheet } = pane;
    if (sheet) drawMap(context, view, { ...pane, sheet }, slot);
    if (panes.length > 1) pen.border();
    const deep = sheet ? [] : pane.replays;
    for (const placed of deep.filter((it) => !it.ghost)) {
      if (view.overlays.contacts) pen.forces(placed);
      if (placed.index === view.focus && view.selected !== undefined) pen.outline(placed, view.selected);
    }
    if (view.overlays.labels && !view.isUnlabelled) {
      pen.legend();
      pen.captions();
      pen.labels(deep);
      pen.finish();
    }
    context.restore();
  }
}

/** What tells a replay from the others on show. */
export function captionOf(shown: View["shown"], index: number): string {
  const { title, source } = shown[index].replay;
  const isAmbiguous = shown.filter(({ replay }) => replay.title === title).length > 1;
  return `${index + 1}: ${isAmbiguous ? source.name : title}`;
}

const usualForces = new WeakMap<Replay, number>();

/** The force that nine in ten contacts stay below. Its arrow is about as long as a robot's radius. */
function usualForce(replay: Replay): number {
  if (!usualForces.has(replay)) {
    const forces = replay.parts.flatMap((part) => part.contacts).flatMap((contacts) => contacts.forces);
    const sizes = Float32Array.from(forces, (force) => Math.hypot(...force)).sort();
    usualForces.set(replay, sizes.at(Math.floor(sizes.length * 0.9)) ?? 1);
  }
  return usualForces.get(replay) ?? 1;
}

/** The name of something in the picture. */
interface Label {
  text: string;
  color: string;
  /** Where the thing is in the pane. */
  anchor: Vector2;
  /** How far above that its tag belongs, or below if this is negative. */
  rise: number;
}

class Pen {
  private readonly ink: string;
  private readonly paper: string;
  /** They are drawn last, so that no line crosses one. */
  private readonly tags: { text: string; color?: string; place: Rectangle }[] = [];
  /** The places of all that has been written. */
  private readonly taken: Rectangle[] = [];

  constructor(
    private readonly context: CanvasRenderingContext2D,
    private readonly pane: Pane,
    private readonly view: View,
  ) {
    ({ ink: this.ink, paper: this.paper } = inksOn(pane.scenery));
    context.font = LABEL_FONT;
    context.textBaseline = "middle";
    context.lineCap = "round";
  }

  border(): void {
    [this.context.strokeStyle, this.context.lineWidth] = ["#80808080", 1];
    this.context.strokeRect(0, 0, this.pane.width + 1, this.pane.height + 1);
  }

  /** Side by side, the replay in focus has it. */
  legend(): void {
    const { context, pane, view } = this;
    const placed = pane.replays.find(({ index }) => index === (view.only ?? view.focus));
    if (!placed || !hasSoftBodies(placed.replay)) return;
    const place = drawSoftLegend(context, placed, pane, inksOn(pane.scenery));
    if (place) this.taken.push(place);
  }

  captions(): void {
    const { pane, view } = this;
    if (pane.scenery.ground === "squares" && !pane.sheet) {
      const isMetric = pane.replays.every(({ replay }) => replay.contestants.length > 0);
      const text = `squares of ${pane.side}${isMetric ? " m" : ""}`;
      this.context.fillStyle = `${this.ink}b0`;
      this.context.fillText(text, 10, pane.height - 14);
      this.taken.push({ x: 10, y: pane.height - 22, width: lengthOf(text), height: 16 });
    }
    if (view.shown.length < 2 || view.only !== undefined) return;
    for (const [row, { index, ghost }] of pane.replays.entries()) {
      const text = shortened(captionOf(view.shown, index), pane.width - 44);
      this.tag(text, ghost, 8, 8 + row * (TAG_HEIGHT + 2));
    }
  }

  labels(replays: Placed[]): void {
    // The solid replay comes first, in case the room runs out.
    const ordered = replays.toSorted((a, b) => Number(!!a.ghost) - Number(!!b.ghost));
    const labels = ordered.flatMap((placed) => this.labelsOf(placed));
    const subjects = labels
      .filter(({ rise }) => rise > 1)
      .map(({ anchor, rise }): Rectangle => {
        const half = rise - 1;
        return { x: anchor.x - half, y: anchor.y - half, width: 2 * half, height: 2 * half };
      });
    for (const label of labels) this.label(label, subjects);
  }

  forces({ replay, looks, frame }: Placed): void {
    const [now, { scale }] = [Math.ceil(frame), replay.framing];
    for (const part of replay.parts.filter((it) => !looks[it.index].hidden)) {
      for (const contacts of part.contacts) {
        const at = lastUpTo(contacts.frames, now);
        if (contacts.frames[at] !== now) continue;
        const point = new Vector3(...contacts.points[at]);
        const arrow = new Vector3(...contacts.forces[at]).divideScalar(usualForce(replay)).clampLength(0, 3);
        this.stroke(point, point.clone().addScaledVector(arrow, scale), FORCE_COLORS[contacts.with], 2.5);
        this.stroke(point, point, FORCE_COLORS[contacts.with], 7);
      }
    }
  }

  /** The edges of a box about a part. */
  outline({ replay, frame }: Placed, name: string): void {
    const part = replay.parts.find((it) => it.name === name);
    if (!part) return;
    const matrix = matrixAt(part, frame, new Matrix4());
    const corners = part.soft
      ? cornersOf(boxAt(part.soft, frame))
      : cornersOf(boundsOf(part.shape)).map((corner) => corner.applyMatrix4(matrix));
    corners.forEach((corner, bits) => {
      for (const axis of [1, 2, 4])
        if (!(bits & axis)) this.stroke(corner, corners[bits | axis], this.ink, 1.25);
    });
  }

  finish(): void {
    const { context } = this;
    for (const { text, color, place } of this.tags) {
      context.fillStyle = this.paper;
      context.beginPath();
      context.roundRect(place.x, place.y, place.width, TAG_HEIGHT, TAG_HEIGHT / 2);
      context.fill();
      const dot = new Vector2(place.x + 11, place.y + TAG_HEIGHT / 2);
      if (color) this.line(dot, dot, color, 9);
      context.fillStyle = this.ink;
      context.fillText(text, place.x + (color ? 20 : 8), dot.y + 0.5);
    }
  }

  /** Where a point is in the pane, unless it is behind the camera. */
  private project(point: Vector3): Vector2 | undefined {
    const { x, y, z } = point.clone().project(this.pane.camera);
    return Math.abs(z) > 1
      ? undefined
      : new Vector2(((1 + x) * this.pane.width) / 2, ((1 - y) * this.pane.height) / 2);
  }

  private stroke(from: Vector3, to: Vector3, color: string, width: number): void {
    const [start, end] = [this.project(from), this.project(to)];
    if (start && end) this.line(start, end, color, width);
  }

  private line(start: Vector2, end: Vector2, color: string, width: number): void {
    const { context } = this;
    [context.strokeStyle, context.lineWidth] = [color, width];
    context.beginPath();
    context.moveTo(start.x, start.y);
    // A line of no length would not be drawn as a dot.
    context.lineTo(end.x + 1e-3, end.y);
    context.stroke();
  }

  private labelsOf(placed: Placed): Label[] {
    const { replay, looks, frame, index, ghost } = placed;
    const contestants = replay.contestants.slice(0, MOST_LABELS).flatMap((contestant) => {
      if (!contestant.path || contestant.parts.every((part) => looks[part.index].hidden)) return [];
      // The page's heading has the scores of only one replay.
      const score =
        this.view.shown.length > 1 && contestant.score !== undefined ? ` ${contestant.score.toFixed(2)}` : "";
      const name = `${this.pane.replays.length > 1 ? `${index + 1}: ` : ""}${contestant.name}${score}`;
      const centre = vectorAt(contestant.path, frame, new Vector3());
      return this.labelAt(name, ghost ?? colorOf(contestant, placed), centre, 0.85 * contestant.radius);
    });
    const targets = replay.parts.filter((it) => it.isTarget && !ghost && !looks[it.index].hidden);
    return contestants.concat(
      targets.flatMap(({ label, index, motion }) => {
        const centre = vectorAt(motion.t, frame, new Vector3());
        return this.labelAt(label, toHex(looks[index].color), centre, -0.45 * replay.framing.scale);
      }),
    );
  }

  /** A label that clears a point by a distance in the world, unless the point is out of view. */
  private labelAt(text: string, color: string, point: Vector3, clearance: number): Label[] {
    const { camera, width, height } = this.pane;
    const up = new Vector3().setFromMatrixColumn(camera.matrixWorld, 1);
    const [anchor, tip] = [this.project(point), this.project(point.clone().addScaledVector(up, clearance))];
    if (!anchor || !tip || anchor.x < 0 || anchor.x > width || anchor.y < 0 || anchor.y > height) return [];
    return [
      { text: shortened(text, Math.min(LONGEST_LABEL, width - 32)), color, anchor, rise: anchor.y - tip.y },
    ];
  }

  /** Its tag keeps off the `subjects` if it can. */
  private label({ text, color, anchor, rise }: Label, subjects: Rectangle[]): void {
    const [x, y] = [anchor.x - widthOfTag(text, color) / 2, anchor.y - rise - (rise > 0 ? TAG_HEIGHT : 0)];
    const place = this.tag(text, color, x, y, subjects) ?? this.tag(text, color, x, y);
    if (!place) return;
    const nearest = new Vector2(
      MathUtils.clamp(anchor.x, place.x + TAG_HEIGHT / 2, place.x + place.width - TAG_HEIGHT / 2),
      MathUtils.clamp(anchor.y, place.y, place.y + TAG_HEIGHT),
    );
    this.line(anchor, nearest, `${this.ink}60`, 1);
    this.line(anchor, anchor, this.ink, 4);
  }

  /** Adds a tag at the free place that is nearest to this one, and returns that place if there is any. */
  private tag(
    text: string,
    color: string | undefined,
    x: number,
    y: number,
    avoided: Rectangle[] = [],
  ): Rectangle | undefined {
    const place = freePlace(
      { x, y, width: widthOfTag(text, color), height: TAG_HEIGHT },
      [...this.taken, ...avoided],
      this.pane,
    );
    if (!place) return undefined;
    this.taken.push(place);
    this.tags.push({ text, color, place });
    return place;
  }
}

function widthOfTag(text: string, color: string | undefined): number {
  return lengthOf(text) + (color ? 28 : 16);
}
