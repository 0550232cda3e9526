// What is drawn flat, over the picture: labels, contact forces, the selection and captions. It goes on a
// canvas, so that exports have it too.

import { Color, Matrix4, Vector2, Vector3 } from "three";

import { lastUpTo } from "../log/track";
import { drawMap } from "../map/draw";
import type { Inks } from "../map/legend";
import { toHex } from "../replay/look";
import { matrixAt, vectorAt } from "../replay/pose";
import { colorOf, type Replay } from "../replay/replay";
import { boundsOf } from "../replay/shapes";
import type { Pane, Placed } from "./panes";
import type { Scenery, View } from "./view";

export const FONT = "system-ui, sans-serif";
const TAG_HEIGHT = 20;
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
    if (sheet) drawMap(context, view, { ...pane, sheet }, slot, inksOn(view.scenery));
    if (panes.length > 1) pen.border();
    const deep = sheet ? [] : pane.replays;
    for (const placed of deep.filter((it) => !it.ghost)) {
      if (view.overlays.contacts) pen.forces(placed);
      if (placed.index === view.focus && view.selected !== undefined) pen.outline(placed, view.selected);
    }
    if (view.overlays.labels) {
      pen.captions();
      for (const placed of deep) pen.labels(placed);
      pen.finish();
    }
    context.restore();
  }
}

/** The colours for writing on the background. */
export function inksOn({ background }: Scenery): Inks {
  const { r, g, b } = new Color(background);
  const isLight = 0.21 * r + 0.72 * g + 0.07 * b > 0.2;
  return isLight
    ? { isLight, ink: "#1b2027", paper: "#ffffffd9" }
    : { isLight, ink: "#e8ebef", paper: "#0d0f13c7" };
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

class Pen {
  private readonly ink: string;
  private readonly paper: string;
  /** Each avoids those before it. They are drawn last, so that no line crosses one. */
  private readonly tags: { text: string; color?: string; place: DOMRect }[] = [];

  constructor(
    private readonly context: CanvasRenderingContext2D,
    private readonly pane: Pane,
    private readonly view: View,
  ) {
    ({ ink: this.ink, paper: this.paper } = inksOn(view.scenery));
    context.font = `500 12px ${FONT}`;
    context.textBaseline = "middle";
    context.lineCap = "round";
  }

  border(): void {
    [this.context.strokeStyle, this.context.lineWidth] = ["#80808080", 1];
    this.context.strokeRect(0, 0, this.pane.width + 1, this.pane.height + 1);
  }

  captions(): void {
    const { pane, view } = this;
    for (const [row, { index, ghost }] of view.shown.length > 1 && view.only === undefined
      ? pane.replays.entries()
      : []) {
      this.tag(captionOf(view.shown, index), ghost, 8, 8 + row * (TAG_HEIGHT + 2), pane.width - 40);
    }
    if (view.scenery.ground !== "squares" || pane.sheet) return;
    const isMetric = pane.replays.every(({ replay }) => replay.contestants.length > 0);
    this.context.fillStyle = `${this.ink}b0`;
    this.context.fillText(`squares of ${pane.side}${isMetric ? " m" : ""}`, 10, pane.height - 14);
  }

  labels({ replay, looks, frame, index, ghost }: Placed): void {
    for (const contestant of replay.contestants.slice(0, MOST_LABELS)) {
      if (!contestant.path || contestant.parts.every((part) => looks[part.index].hidden)) continue;
      // The page's heading has the scores of only one replay.
      const score =
        this.view.shown.length > 1 && contestant.score !== undefined ? ` ${contestant.score.toFixed(2)}` : "";
      const name = `${this.pane.replays.length > 1 ? `${index + 1}: ` : ""}${contestant.name}${score}`;
      const centre = vectorAt(contestant.path, frame, new Vector3());
      this.label(name, ghost ?? colorOf(contestant, looks), centre, 0.85 * contestant.radius);
    }
    for (const part of replay.parts.filter((it) => it.isTarget && !ghost && !looks[it.index].hidden)) {
      const [color, centre] = [toHex(looks[part.index].color), vectorAt(part.motion.t, frame, new Vector3())];
      this.label(part.label, color, centre, -0.45 * replay.framing.scale);
    }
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
    const [{ min, max }, matrix] = [boundsOf(part.shape), matrixAt(part, frame, new Matrix4())];
    const corner = (bits: number): Vector3 =>
      new Vector3((bits & 1 ? max : min).x, (bits & 2 ? max : min).y, (bits & 4 ? max : min).z).applyMatrix4(
        matrix,
      );
    for (let bits = 0; bits < 8; bits++) {
      for (const axis of [1, 2, 4])
        if (!(bits & axis)) this.stroke(corner(bits), corner(bits | axis), this.ink, 1.25);
    }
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

  /** A tag that clears a point by a distance in the world: above it, or below if that is negative. */
  private label(text: string, color: string, point: Vector3, clearance: number): void {
    const up = new Vector3().setFromMatrixColumn(this.pane.camera.matrixWorld, 1);
    const [anchor, tip] = [this.project(point), this.project(point.clone().addScaledVector(up, clearance))];
    if (!anchor || !tip || anchor.x < 0 || anchor.x > this.pane.width) return;
    const width = this.widthOf(this.shortened(text, 200), color);
    const left = Math.max(2, Math.min(tip.x - width / 2, this.pane.width - width - 2));
    const place = new DOMRect(left, tip.y - (clearance > 0 ? TAG_HEIGHT : 0), width, TAG_HEIGHT);
    const overlaps = (it: DOMRect): boolean =>
      it.left < place.right &&
      place.left < it.right &&
      it.top < place.bottom + 1 &&
      place.top < it.bottom + 1;
    const taken = this.tags.map((tag) => tag.place);
    for (let other = taken.find(overlaps); other; other = taken.find(overlaps)) {
      place.y = clearance > 0 ? other.top - TAG_HEIGHT - 2 : other.bottom + 2;
    }
    this.line(anchor, tip.setY(clearance > 0 ? place.bottom : place.top), `${this.ink}60`, 1);
    this.line(anchor, anchor, this.ink, 4);
    this.tag(text, color, place.x, place.y, 200);
  }

  private tag(fullText: string, color: string | undefined, left: number, top: number, widest: number): void {
    const text = this.shortened(fullText, widest);
    this.tags.push({ text, color, place: new DOMRect(left, top, this.widthOf(text, color), TAG_HEIGHT) });
  }

  private widthOf(text: string, color: string | undefined): number {
    return this.context.measureText(text).width + (color ? 28 : 16);
  }

  private shortened(text: string, widest: number): string {
    const share = widest / this.context.measureText(text).width;
    return share >= 1 ? text : `${text.slice(0, Math.max(1, text.length * share - 1))}…`;
  }
}
