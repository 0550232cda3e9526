// A trial with the user in the brain's place. The page sets its pace, so it stops when the page does.

import { batch, computed, signal } from "@preact/signals";

import { chosen } from "../log/source";
import { openReplay } from "../replay/replay";
import { HOME, type Orbit, USUAL_OVERLAYS } from "../stage/view";
import type { Player } from "../state/player";
import { Effectors } from "./effectors";
import { Puppet } from "./puppet";
import { RemoteTrial } from "./remote";
import { LONGEST_STEP, type Moment, Server, type Vehicle } from "./server";

/** Looking along X, which is forward, so that the arrows point the way that they push. */
const FROM_BEHIND: Orbit = { ...HOME, bearing: -80, height: 26 };

export class Driver extends RemoteTrial {
  readonly isDriving = computed(() => this.phase.value !== "watching");
  readonly moment = signal<Moment | undefined>(undefined);
  readonly effectors: Effectors;

  private readonly server = new Server();
  private puppet?: Puppet;
  private replays = 0;
  /** The overlays as they were in the player. */
  private overlays = USUAL_OVERLAYS;

  constructor(
    readonly vehicle: Vehicle,
    private readonly player: Player,
  ) {
    super();
    this.effectors = new Effectors(vehicle);
  }

  /** Sets the trial up anew, to wait for the first key. */
  async start(): Promise<void> {
    const { player, effectors, server } = this;
    if (!this.isDriving.value) this.overlays = player.overlays.value;
    await this.attempt("loading", async (turn) => {
      this.puppet = undefined;
      effectors.releaseAll();
      effectors.centre();
      const file = new File([await server.start()], "drive.json");
      const replay = await openReplay(chosen(file, file.name, new Map()));
      // A step of no length reads the sensors.
      const moment = turn === this.turn && (await server.step(effectors.values.value, 0));
      if (!moment || turn !== this.turn) return;
      batch(() => {
        this.puppet = new Puppet(replay);
        player.library.present(replay);
        player.clock.isPlaying.value = false;
        player.follow.value = "auto";
        player.overlays.value = { ...player.overlays.value, trails: false };
        this.enter("waiting");
        this.show(moment);
      });
      // A key may have gone down meanwhile.
      if (effectors.held.value.length > 0) this.begin();
    });
  }

  press(code: string): void {
    this.effectors.press(code);
    this.begin();
  }

  slide(index: number, value: number): void {
    this.effectors.slide(index, value);
    this.begin();
  }

  pause(): void {
    if (this.phase.value === "running") this.enter("paused");
  }

  toggle(): void {
    this.effectors.forgetTaps();
    if (this.phase.value === "waiting" || this.phase.value === "paused") void this.run();
    else this.pause();
  }

  /** Hands the trial so far to the player, where it joins the earlier ones in the list. */
  async watch(): Promise<void> {
    const { player } = this;
    await this.attempt("loading", async (turn) => {
      this.puppet = undefined;
      const log = await this.server.replay();
      if (turn !== this.turn) return;
      const names = player.library.add([new File([log], `drive-${++this.replays}.json`)]);
      await player.open(names);
      if (turn !== this.turn) return;
      if (player.library.names[0] !== names[0]) throw new Error(player.library.faults.value.join(" "));
      player.overlays.value = this.overlays;
      this.enter("watching");
    });
  }

  resetCamera(): void {
    const { arrows } = this.vehicle;
    const steers = arrows && [arrows.forward, arrows.left].every((way) => way.some((it) => it !== 0));
    this.player.resetCamera();
    if (steers) this.player.orbit.value = FROM_BEHIND;
  }

  private begin(): void {
    if (this.phase.value === "waiting") void this.run();
  }

  /** A step for each picture. A computer that cannot keep up runs slow, and does not leap to catch up. */
  private async run(): Promise<void> {
    const { puppet } = this;
    await this.attempt("running", async (turn) => {
      for (let last = performance.now(); ;) {
        await new Promise(requestAnimationFrame);
        if (turn !== this.turn) return;
        const now = performance.now();
        const seconds = Math.min((now - last) / 1000, LONGEST_STEP) * this.speed.value;
        last = now;
        const moment = await this.server.step(this.effectors.take(), seconds);
        // A step that was under way at a pause has happened all the same.
        if (puppet === this.puppet) this.show(moment);
      }
    });
  }

  private show(moment: Moment): void {
    batch(() => {
      this.moment.value = moment;
      this.player.clock.time.value = this.puppet?.pose(moment.frame, moment.time) ?? 0;
      if (moment.ending) this.enter("ended");
    });
  }
}
