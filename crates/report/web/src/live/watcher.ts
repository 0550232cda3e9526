// A swarm that runs as it is watched. The page sets its pace, so it stops when the page does.

import { batch, effect, signal } from "@preact/signals";

import { type Phase, RemoteTrial } from "../drive/remote";
import { chosen } from "../log/source";
import { type Replay, replayOf } from "../replay/replay";
import type { Player } from "../state/player";
import { idOf } from "../swarm/rovers";
import { type Answer, LONGEST_STEP, Server, type Trial } from "./server";

/** The user's seconds between two answers, unless they are slow to come. */
const PERIOD = 0.1;
/** This many late answers in a row show that the server cannot keep up. */
const LATE_ANSWERS = 3;
/** The share of a time step that is added to each request, so that rounding cannot leave the last step out. */
const NUDGE = 1e-6;

export class Watcher extends RemoteTrial {
  /** The answer on show. While the trial runs, its rovers are on their way to those of the next. */
  readonly answer = signal<Answer | undefined>(undefined);
  /** The speed that is reached, if the server cannot keep up. */
  readonly reached = signal<number | undefined>(undefined);

  private readonly server = new Server();
  /** The replay of the first answer. The others differ from it only in their swarm. */
  private replay?: Replay;

  constructor(
    readonly trial: Trial,
    private readonly player: Player,
  ) {
    super();
    effect(() => {
      const isSelected = idOf(player.selected.value) !== undefined;
      if (isSelected && ["paused", "ended"].includes(this.phase.peek())) queueMicrotask(() => this.refresh());
    });
    document.addEventListener("visibilitychange", () => document.hidden && this.pause());
  }

  /** Begins the trial anew. It stays paused if it was, or if the user asks for little motion. */
  async start(): Promise<void> {
    const waits = this.replay
      ? this.phase.value === "paused"
      : matchMedia("(prefers-reduced-motion: reduce)").matches;
    await this.attempt("loading", async (turn) => {
      const answer = await this.server.start();
      const file = new File([], "live.json");
      this.replay ??= await replayOf(answer.log, chosen(file, file.name, new Map()), file);
      if (turn !== this.turn) return;
      this.show(answer);
      if (!waits) return this.run();
      this.enter("paused");
      if (this.player.selected.value !== undefined) this.refresh();
    });
  }

  /** The picture goes on to where the server has got to, so that a rover which is then selected is as it is seen. */
  pause(): void {
    if (this.phase.value === "running") void this.advance(0);
  }

  toggle(): void {
    if (this.phase.value === "paused") void this.run();
    else this.pause();
  }

  /** Pauses, one time step on. */
  step(): void {
    if (["running", "paused"].includes(this.phase.value)) void this.advance(1);
  }

  /** Fetches the same moment, with the readings of the selected rover. */
  private refresh(): void {
    void this.advance(0, this.phase.value);
  }

  private async advance(steps: number, phase: Phase = "paused"): Promise<void> {
    await this.attempt(phase, async (turn) => {
      const answer = await this.ask(steps);
      if (turn === this.turn) this.show(answer);
    });
  }

  /** Each answer is asked for while the rovers glide to the one before. A slow server makes a slow glide. */
  private async run(): Promise<void> {
    const stride = async (period: number): Promise<{ answer: Answer; took: number }> => {
      const [start, { timestep }] = [performance.now(), this.trial];
      const steps = Math.min(Math.round((period * this.speed.value) / timestep), LONGEST_STEP / timestep);
      const answer = await this.ask(Math.max(Math.floor(steps), 1));
      return { answer, took: (performance.now() - start) / 1000 };
    };
    await this.attempt("running", async (turn) => {
      let [coming, due, lateness] = [stride(PERIOD), 0, 0];
      while (turn === this.turn) {
        const { answer, took } = await coming;
        if (turn !== this.turn) return;
        if (!answer.ending) (coming = stride(Math.max(PERIOD, took))).catch(() => undefined);
        const span = answer.time - (this.answer.value?.time ?? 0);
        const [wanted, now] = [span / this.speed.value, performance.now()];
        lateness = took > 1.25 * wanted ? lateness + 1 : 0;
        this.reached.value = lateness >= LATE_ANSWERS ? span / took : undefined;
        // What the last glide overran by, up to a picture or two, is made up for in this one.
        const start = Math.max(due, now - (1000 * PERIOD) / 2);
        due = start + 1000 * Math.max(wanted, took);
        await this.glide(turn, answer, start, due);
      }
    });
  }

  /** The times are the page's own, in milliseconds. */
  private async glide(turn: number, to: Answer, start: number, end: number): Promise<void> {
    this.show(this.answer.value ?? to, to);
    do {
      this.player.clock.time.value = Math.min((performance.now() - start) / (end - start), 0.999);
      await new Promise(requestAnimationFrame);
      if (turn !== this.turn) return;
    } while (performance.now() < end);
    this.show(to);
  }

  private ask(steps: number): Promise<Answer> {
    const seconds = steps === 0 ? 0 : Math.min((steps + NUDGE) * this.trial.timestep, LONGEST_STEP);
    return this.server.step(seconds, idOf(this.player.selected.peek()));
  }

  /** As a replay of two frames a second apart, so that the player's clock is the share of the way. */
  private show(answer: Answer, next = answer): void {
    const [{ replay, player }, { swarm }, later] = [this, answer.log, next.log.swarm];
    if (!replay || !swarm || !later) throw new Error("`rabbitstew watch` has answered without a swarm.");
    // The legend keeps what it has once had, or it would flicker.
    const before = player.current.value?.replay.log.swarm ?? swarm;
    const roles = swarm.roles.map((bits, group) => bits | before.roles[group]);
    const [crowds, hasLoads] = [[swarm.crowds[0], later.crowds[0]], swarm.hasLoads || before.hasLoads];
    const log = { ...answer.log, frames: 2, timeStep: 1, swarm: { ...swarm, crowds, roles, hasLoads } };
    batch(() => {
      player.library.present({ ...replay, log, duration: 1 });
      player.clock.time.value = 0;
      this.answer.value = answer;
      if (answer.ending) this.enter("ended");
    });
  }
}
