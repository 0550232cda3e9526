// What the selected rover senses, drawn about it.

import type { Sensor } from "../swarm/header";
import { messagesOf, type Rover } from "../swarm/rovers";
import { acrossOf, downOf, type Sheet } from "./sheet";

const [FOUND, SIGNAL, MESSAGE] = ["#e5484d", "#b05fe0", "#00a6a6"];
/** With more bearings than this, the rays that find nothing are fainter, or they would hide the map. */
const MANY = 24;
/** A longer line is cut short, in pixels, since each of its dashes takes time though it is out of view. */
const LONGEST = 20_000;

/** `radius` is that of the rover as it is drawn. */
export function drawSenses(
  context: CanvasRenderingContext2D,
  sheet: Sheet,
  rover: Rover,
  radius: number,
  ink: string,
): void {
  context.save();
  context.translate(acrossOf(sheet, rover.x), downOf(sheet, rover.y));
  context.scale(1, -1);
  context.rotate(rover.heading);
  const sketch = new Sketch(context, sheet.scale, ink);
  const ring = 1.4 * radius + 3;
  sketch.circle([0, 0], ring, ink, false, 2);
  // Nothing is drawn over the rover itself.
  context.beginPath();
  context.arc(0, 0, 1.1 * radius, 0, 2 * Math.PI);
  context.rect(-LONGEST, -LONGEST, 2 * LONGEST, 2 * LONGEST);
  context.clip("evenodd");
  for (const { sensor, values } of rover.signals?.readings ?? []) sketch.sensor(sensor, values);
  context.restore();
}

type Point = [forward: number, left: number];

/** Draws in the rover's own axes. Lengths that it is given are metres, and widths are pixels. */
class Sketch {
  private faint = "";

  constructor(
    private readonly context: CanvasRenderingContext2D,
    private readonly scale: number,
    private readonly ink: string,
  ) {}

  sensor(sensor: Sensor, values: Float32Array): void {
    const { reads, bearings, range } = sensor;
    this.faint = this.ink + (bearings.length > MANY ? "24" : "60");
    for (const { forward, left } of messagesOf(sensor, values) ?? []) {
      const sender = this.at(Math.atan2(left, forward), Math.hypot(forward, left));
      this.line([0, 0], sender, MESSAGE, 2);
      this.circle(sender, 0.6 * this.scale + 3, MESSAGE, false, 2);
    }
    if (reads === "home")
      this.line([0, 0], this.at(Math.atan2(values[1], values[0]), values[2] * range), this.faint, 1, [2, 5]);
    bearings.forEach((bearing, index) => {
      const [value, first, second] = [values[index], values[2 * index], values[2 * index + 1]];
      if (reads === "nearness") this.ray(bearing, range, value > 0 ? (1 - value) * range : undefined);
      if (reads === "distance") this.ray(bearing, range, value > 0 ? value : undefined);
      if (reads === "sight") this.ray(bearing, range, first || second ? second : undefined);
      // It tells what lies that way, but not how far.
      if (reads === "value")
        this.line([0, 0], this.at(bearing, range), value ? FOUND : this.faint, 1, [5, 4]);
      if (reads === "point" || reads === "trail") this.detector(bearing, range, values);
      if (reads === "signals") this.sector(bearing, Math.PI / bearings.length, range, first, second);
    });
  }

  circle([x, y]: Point, radius: number, color: string, isFilled: boolean, width = 1): void {
    const { context } = this;
    [context.fillStyle, context.strokeStyle, context.lineWidth] = [color, color, width];
    context.beginPath();
    context.arc(x, y, radius, 0, 2 * Math.PI);
    context[isFilled ? "fill" : "stroke"]();
  }

  private ray(bearing: number, range: number, found: number | undefined): void {
    const end = this.at(bearing, found ?? range);
    this.line([0, 0], end, found === undefined ? this.faint : FOUND, found === undefined ? 1 : 1.5);
    if (found !== undefined) this.circle(end, 3, FOUND, true);
  }

  private detector(bearing: number, range: number, [value, forward = 0, left = 0]: Float32Array): void {
    const spot = this.at(bearing, range);
    this.circle(spot, 3.5, value ? FOUND : this.faint, !!value, 1.5);
    if (!forward && !left) return;
    const [x, y] = this.at(Math.atan2(left, forward), 1);
    this.line(spot, [spot[0] + x, spot[1] + y], FOUND, 2);
  }

  /** Shaded as far as its nearest sender. */
  private sector(bearing: number, half: number, range: number, signal: number, nearness: number): void {
    const { context } = this;
    const wedge = (metres: number): void => {
      context.beginPath();
      if (half < Math.PI) context.moveTo(0, 0);
      context.arc(0, 0, Math.max(this.at(0, metres)[0], 0), bearing - half, bearing + half);
      context.closePath();
    };
    [context.strokeStyle, context.fillStyle, context.lineWidth] = [`${SIGNAL}70`, `${SIGNAL}48`, 1];
    wedge(range);
    context.stroke();
    if (!signal && !nearness) return;
    wedge((1 - nearness) * range);
    context.fill();
  }

  private line(from: Point, to: Point, color: string, width: number, dashes: number[] = []): void {
    const { context } = this;
    [context.strokeStyle, context.lineWidth] = [color, width];
    context.setLineDash(dashes);
    context.beginPath();
    context.moveTo(...from);
    context.lineTo(...to);
    context.stroke();
    context.setLineDash([]);
  }

  private at(bearing: number, metres: number): Point {
    const length = Math.max(Math.min(metres * this.scale, LONGEST), 0);
    return [length * Math.cos(bearing), length * Math.sin(bearing)];
  }
}
