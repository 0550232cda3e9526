// Keeps up with a results folder through `rabbitstew view`, and passes on what the user asks of its study.

import { signal } from "@preact/signals";

import { messageOf } from "../log/fault";
import type { Report } from "./data";

/** In milliseconds. */
const POLL = 1500;

/** What has been asked of the study. `steering.rs` explains this and the next. */
export interface Steering {
  paused: boolean;
  /** By population, then by key. */
  searches: Partial<Record<string, Partial<Record<string, number>>>>;
}

export interface Search {
  population: string;
  settings: Setting[];
}

export interface Setting {
  key: string;
  scheduled: boolean;
  /** How many runs have each value. */
  values: { value: number; unfinished: number; ended: number }[];
}

interface Status {
  running: boolean;
  steering: Steering;
  version: string;
}

/** The folder at one moment. */
interface Snapshot {
  report: Report;
  searches: Search[];
}

export class Live {
  readonly snapshot = signal<Snapshot | undefined>(undefined);
  /** None, while the server does not answer. */
  readonly status = signal<Status | undefined>(undefined);
  /** Why the page is out of date. */
  readonly fault = signal<string | undefined>(undefined);
  /** The latest request for a status. They go one at a time, or a poll could bring back what has just been changed. */
  private last: Promise<unknown> = Promise.resolve();

  /** Never ends. A report that is slow to make is asked for less often, to leave the cores to the study. */
  async watch(): Promise<void> {
    for (let shown = "", due = 0; ; await new Promise((resolve) => setTimeout(resolve, POLL))) {
      if (document.hidden && shown) continue;
      try {
        const { version, running, steering } = await this.askStatus("status").catch((error: unknown) => {
          this.status.value = undefined;
          throw error;
        });
        if (version !== shown && (!running || steering.paused || performance.now() >= due)) {
          const start = performance.now();
          this.snapshot.value = await ask<Snapshot>("report.json");
          [shown, due] = [version, start + 10 * (performance.now() - start)];
        }
        this.fault.value = undefined;
      } catch (error) {
        this.fault.value = messageOf(error);
      }
    }
  }

  /** Sends only what is to change, so that it undoes nothing of another tab's. Rejects with the reason, if refused. */
  async steer(change: Partial<Steering>): Promise<void> {
    await this.askStatus("steering", { method: "POST", body: JSON.stringify(change) });
  }

  private askStatus(address: string, options?: RequestInit): Promise<Status> {
    const answer = this.last.then(async () => (this.status.value = await ask<Status>(address, options)));
    this.last = answer.catch(() => undefined);
    return answer;
  }
}

async function ask<T>(address: string, options?: RequestInit): Promise<T> {
  const response = await fetch(address, options).catch(() => {
    throw new Error("`rabbitstew view` has ended, so this page is no longer kept up to date.");
  });
  if (!response.ok) throw new Error(await response.text());
  return (await response.json()) as T;
}
