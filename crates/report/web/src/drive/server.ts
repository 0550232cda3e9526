// The trial that `rabbitstew drive` holds, and how the page asks things of it.

import { pageContents } from "../contents";
import { Line } from "./line";

/** What `viewer.rs` puts into the page, if there is a robot to drive. */
export interface Vehicle {
  effectors: string[];
  sensors: string[];
  /** How long a trial may last. */
  seconds: number;
  /** What the up and left arrows add to each effector. */
  arrows: { forward: number[]; left: number[] } | null;
}

/** As in a log, by the names of objects. A soft body has a row of its points and commands too. */
export type Frame = Partial<Record<string, Partial<Record<"t" | "r" | "s", unknown> & { soft: number[] }>>>;

export interface Ending {
  words: string;
  /** JSON has null for what is not a number. */
  measures: Record<string, number | null>;
}

/** The trial after a step. */
export interface Moment {
  time: number;
  frame: Frame;
  sensors: (number | null)[];
  ending: Ending | null;
}

/** The most that the server takes at once, in seconds. */
export const LONGEST_STEP = 0.25;

export function givenVehicle(): Vehicle | undefined {
  return (pageContents() as { drive?: Vehicle | null }).drive ?? undefined;
}

/** Each method rejects with words for the user. */
export class Server {
  private readonly line = new Line("drive");

  /** Begins the trial anew. The log has one frame. */
  async start(): Promise<Blob> {
    return new Blob([await this.line.ask("start")]);
  }

  async step(effectors: readonly number[], seconds: number): Promise<Moment> {
    return JSON.parse(await this.line.ask("step", JSON.stringify({ effectors, seconds }))) as Moment;
  }

  /** The log of the trial so far. */
  replay(): Promise<string> {
    return this.line.ask("replay");
  }
}
