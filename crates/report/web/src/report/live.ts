// Keeps up with a results folder through `rabbitstew view`, and passes on what the user asks of its study.

import { signal } from "@preact/signals";

import { messageOf } from "../log/fault";
import type { Report, Searches } from "./data";

/** In milliseconds. */
const POLL = 1500;

export interface Steering {
  paused: boolean;
  searches: Searches;
}

interface Status {
  running: boolean;
  steering: Steering;
  version: string;
}

export class Live {
  readonly report = signal<Report | undefined>(undefined);
  readonly status = signal<Status | undefined>(undefined);
  /** Why the page is out of date. */
  readonly fault = signal<string | undefined>(undefined);
  readonly token = new URLSearchParams(location.hash.slice(1)).get("token");

  /** Never ends. A report that is slow to make is asked for less often, to leave the cores to the study. */
  async watch(): Promise<void> {
    for (let shown = "", due = 0; ; await new Promise((resolve) => setTimeout(resolve, POLL))) {
      if (document.hidden && shown) continue;
      try {
        const { version, running } = (this.status.value = await ask<Status>("status"));
        if (version !== shown && (!running || performance.now() >= due)) {
          const start = performance.now();
          this.report.value = await ask<Report>("report.json");
          [shown, due] = [version, start + 10 * (performance.now() - start)];
        }
        this.fault.value = undefined;
      } catch (error) {
        this.fault.value = messageOf(error);
      }
    }
  }

  /** Rejects with the reason, if it is refused. */
  async steer(change: Partial<Steering>): Promise<void> {
    const body = JSON.stringify({ ...this.status.value?.steering, ...change });
    this.status.value = await ask<Status>("steering", {
      method: "POST",
      body,
      headers: { authorization: `Bearer ${this.token ?? ""}` },
    });
  }
}

async function ask<T>(address: string, options?: RequestInit): Promise<T> {
  const response = await fetch(address, options).catch(() => {
    throw new Error("`rabbitstew view` has ended, so this page is no longer kept up to date.");
  });
  if (!response.ok) throw new Error(await response.text());
  return (await response.json()) as T;
}
