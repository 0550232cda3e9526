// The state that `drive` and `watch` share: a trial on the server, which the page advances by its requests.

import { signal } from "@preact/signals";

import { messageOf } from "../log/fault";

/** `waiting` is at time zero, and `watching` has left the page to the ordinary player. Only `drive` has those two. */
export type Phase = "loading" | "waiting" | "running" | "paused" | "ended" | "failed" | "watching";

export abstract class RemoteTrial {
  readonly phase = signal<Phase>("loading");
  /** Seconds of the trial to each of the user's. */
  readonly speed = signal(1);
  /** Why the trial has failed. */
  readonly fault = signal("");

  /** Counts changes of phase. Work that was begun in an earlier phase must not decide the next. */
  protected turn = 0;

  protected enter(phase: Phase): number {
    this.phase.value = phase;
    return ++this.turn;
  }

  /** Enters a phase and does some work in it. If the work throws before the phase has changed, the trial fails. */
  protected async attempt(phase: Phase, work: (turn: number) => Promise<void>): Promise<void> {
    const turn = this.enter(phase);
    try {
      await work(turn);
    } catch (error) {
      if (turn !== this.turn) return;
      this.fault.value = messageOf(error);
      this.enter("failed");
    }
  }
}
