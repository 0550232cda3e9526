// The trial that `rabbitstew watch` holds, and how the page asks things of it.

import { pageContents } from "../contents";
import { Line } from "../drive/line";
import { type Log, readWhole } from "../log/read";

/** What `viewer.rs` puts into the page, if there is a swarm to watch. Both are in seconds. */
export interface Trial {
  seconds: number;
  timestep: number;
}

/** The trial after a step. */
export interface Answer {
  time: number;
  /** JSON has null for what is not a number. */
  measures: Record<string, number | null>;
  ending: string | null;
  /** Of one frame. */
  log: Log;
}

/** The most that the server takes at once, in seconds. */
export const LONGEST_STEP = 5;

export function givenTrial(): Trial | undefined {
  return (pageContents() as { live?: Trial | null }).live ?? undefined;
}

/** Each method rejects with words for the user. */
export class Server {
  private readonly line = new Line("watch");

  start(): Promise<Answer> {
    return this.ask("start");
  }

  /** The answer has the readings of the rover `chosen`. */
  step(seconds: number, chosen: number | undefined): Promise<Answer> {
    return this.ask("step", JSON.stringify({ seconds, chosen: chosen ?? null }));
  }

  /** One frame is read in less time than a worker takes to start. */
  private async ask(action: string, body?: string): Promise<Answer> {
    const answer = JSON.parse(await this.line.ask(action, body)) as Omit<Answer, "log"> & { log: unknown };
    const file: unknown = typeof answer.log === "string" ? JSON.parse(answer.log) : answer.log;
    return { ...answer, log: await readWhole(file as Record<string, unknown>, []) };
  }
}
