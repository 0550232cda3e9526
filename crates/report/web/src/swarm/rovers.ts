// Where rovers are at any moment, and what one of them senses. A moment is a frame number, with a fraction.

import { lastUpTo } from "../log/track";
import { type Group, type Sensor, widthOf } from "./header";
import { type Crowd, LADEN, ROLE, type Swarm } from "./unpack";

/** In metres, and in radians anticlockwise from X. */
export interface Pose {
  x: number;
  y: number;
  heading: number;
}

export interface Rover extends Pose {
  group: number;
  role: number;
  isLaden: boolean;
  /** Unless they were not recorded. */
  signals?: Signals;
}

export interface Signals {
  readings: { sensor: Sensor; values: Float32Array }[];
  /** One for each effector. */
  commands: Float32Array;
}

export interface Message {
  /** Where its sender is, in metres. */
  forward: number;
  left: number;
  words: number[];
}

/** A rover is selected and followed by the name that a small swarm's log gives its object. */
export function nameOfRover(id: number): string {
  return `rover-${id}`;
}

export function idOf(name: string | undefined): number | undefined {
  const digits = /^(?:object:)?rover-(\d{1,9}|[1-3]\d{9})$/.exec(name ?? "")?.[1];
  return digits === undefined ? undefined : Number(digits);
}

/** The rovers of the frame before a moment, on their way to the next. One that dies meanwhile stands still. */
export class Passage {
  readonly crowd: Crowd;
  private readonly next: Crowd;
  private readonly share: number;
  /** The map's sides in steps, if it is a torus. */
  private readonly periods: number[];
  private readonly step: number;

  constructor({ crowds, size, torus, stepsPerMetre }: Swarm, frame: number) {
    [this.crowd, this.next] = [crowds[Math.floor(frame)], crowds[Math.ceil(frame)]];
    this.share = frame % 1;
    this.periods = size.map((side) => (torus ? side * stepsPerMetre : 0));
    this.step = 1 / stepsPerMetre;
  }

  /** Calls back for each rover from one place up to another, always with the same `Pose`. */
  visit(act: (place: number, pose: Pose) => void, from = 0, to = this.crowd.ids.length): void {
    const { crowd, next, share, step } = this;
    const [[across, up], pose] = [this.periods, { x: 0.5, y: 0.5, heading: 0.5 }];
    let later = from < to ? lastUpTo(next.ids, crowd.ids[from]) : 0;
    for (let place = from; place < to; place++) {
      let x = crowd.x[place];
      let y = crowd.y[place];
      let heading = crowd.headings[place];
      if (share > 0 && later < next.ids.length && next.ids[later] < crowd.ids[place]) later++;
      if (share > 0 && later < next.ids.length && next.ids[later] === crowd.ids[place]) {
        x += share * shortest(next.x[later] - x, across);
        y += share * shortest(next.y[later] - y, up);
        heading += share * shortest(next.headings[later] - heading, 256);
      }
      pose.x = (x + 0.5) * step;
      pose.y = (y + 0.5) * step;
      pose.heading = heading * (Math.PI / 128);
      act(place, pose);
    }
  }
}

/** A difference the short way round, if there is a period. */
export function shortest(difference: number, period: number): number {
  if (period === 0 || 2 * Math.abs(difference) <= period) return difference;
  return difference - period * Math.round(difference / period);
}

/** None, if it is not on the map then. Its signals are those of the frame before the moment. */
export function roverAt(swarm: Swarm, frame: number, id: number): Rover | undefined {
  const passage = new Passage(swarm, frame);
  const { crowd } = passage;
  const place = lastUpTo(crowd.ids, id);
  if (crowd.ids[place] !== id) return undefined;
  const pose = { x: 0, y: 0, heading: 0 };
  passage.visit((_, found) => Object.assign(pose, found), place, place + 1);
  const [group, state] = [crowd.groups[place], crowd.states[place]];
  const signals = signalsOf(crowd, place, swarm.groups);
  return { ...pose, group, role: state & ROLE, isLaden: (state & LADEN) !== 0, signals };
}

/** Where it is, or else where it was last or will first be. */
export function whereabouts(swarm: Swarm, frame: number, id: number): Rover | undefined {
  const has = ({ ids }: Crowd): boolean => ids[lastUpTo(ids, id)] === id;
  const [first, last] = [swarm.crowds.findIndex(has), swarm.crowds.findLastIndex(has)];
  return first < 0 ? undefined : roverAt(swarm, Math.min(Math.max(frame, first), last), id);
}

function signalsOf({ watched, groups, signals }: Crowd, place: number, all: Group[]): Signals | undefined {
  const [index, widths] = [watched.indexOf(place), all.map(widthOf)];
  if (index < 0) return undefined;
  let at = watched.subarray(0, index).reduce((sum, other) => sum + widths[groups[other]], 0);
  const take = (count: number): Float32Array => signals.subarray(at, (at += count));
  const { sensors, effectors } = all[groups[place]];
  const readings = sensors.map((sensor) => ({ sensor, values: take(sensor.labels.length) }));
  return { readings, commands: take(effectors.length) };
}

/** Nearest first. None, if the sensor is not an inbox. */
export function messagesOf({ reads, range }: Sensor, values: Float32Array): Message[] | undefined {
  if (typeof reads === "string") return undefined;
  const [messages, width]: [Message[], number] = [[], 3 + reads.inbox.words];
  for (let at = 0; at + width <= values.length; at += width) {
    const [isThere, forward, left, ...words] = values.subarray(at, at + width);
    if (isThere !== 0) messages.push({ forward: forward * range, left: left * range, words });
  }
  return messages;
}
