// The one clock of all the replays on show.

import { computed, type ReadonlySignal, signal } from "@preact/signals";

import type { Styled } from "../replay/replay";

/** The greatest speed, unless the replays are long. */
const FASTEST = 5;
/** Replays of up to this many seconds open in real time. Longer ones open at a speed that plays them in no more. */
const PATIENCE = 60;
const OPENING_SPEEDS = [1, 2, 5, 10, 20, 50, 100];

export class Clock {
  /** In seconds. */
  readonly time = signal(0);
  readonly isPlaying = signal(false);
  /** The speed that the user has set, if any. */
  private readonly chosenSpeed = signal<number | undefined>(undefined);
  readonly loops = signal(true);
  /** The stretch that is played and exported, if that is not all. */
  readonly marks = signal<{ from?: number; to?: number }>({});

  /** Of the longest replay. */
  readonly duration = computed(() => Math.max(0, ...this.shown.value.map((it) => it.replay.duration)));
  /** Between the frames of the finest replay. */
  readonly step = computed(() => Math.min(...this.shown.value.map((it) => it.replay.log.timeStep), 1e9));
  readonly range = computed((): [number, number] => {
    const { from = 0, to = Infinity } = this.marks.value;
    const end = Math.min(to, this.duration.value);
    return from < end ? [Math.max(from, 0), end] : [0, this.duration.value];
  });
  /** The speed until the user sets one. */
  readonly usualSpeed = computed(
    () => OPENING_SPEEDS.find((it) => this.duration.value <= it * PATIENCE) ?? Math.max(...OPENING_SPEEDS),
  );
  readonly fastest = computed(() => Math.max(FASTEST, 2 * this.usualSpeed.value));
  /** Negative to play backwards. */
  readonly speed = computed(() => {
    const fastest = this.fastest.value;
    return Math.min(Math.max(this.chosenSpeed.value ?? this.usualSpeed.value, -fastest), fastest);
  });

  constructor(private readonly shown: ReadonlySignal<readonly Styled[]>) {}

  seek(time: number): void {
    this.time.value = Math.min(Math.max(time, 0), this.duration.value);
  }

  /** Sets one end of the range. If that passes the other, the other goes. */
  mark(end: "from" | "to", time: number): void {
    const marks = { ...this.marks.value, [end]: time };
    this.marks.value = (marks.from ?? 0) < (marks.to ?? Infinity) ? marks : { [end]: time };
  }

  /** With no speed, each replay plays at its usual one. */
  setSpeed(speed: number | undefined): void {
    this.chosenSpeed.value = speed;
  }

  toggle(): void {
    const [from, to] = this.range.value;
    const [start, end] = this.speed.value < 0 ? [to, from] : [from, to];
    if (!this.isPlaying.value && this.time.value === end) this.time.value = start;
    this.isPlaying.value = !this.isPlaying.value && from < to;
  }

  /** Pauses on the frame this many before or after the present. */
  skip(frames: number): void {
    const now = this.time.value / this.step.value;
    this.isPlaying.value = false;
    this.seek(((frames > 0 ? Math.floor(now + 1e-3) : Math.ceil(now - 1e-3)) + frames) * this.step.value);
  }

  /** Lets seconds of the viewer's own time pass. */
  tick(seconds: number): void {
    const [from, to] = this.range.value;
    const next = Math.min(Math.max(this.time.value, from), to) + seconds * this.speed.value;
    if (from < to && next >= from && next <= to) {
      this.time.value = next;
    } else if (from < to && this.loops.value) {
      this.time.value = next - (to - from) * Math.floor((next - from) / (to - from));
    } else {
      this.time.value = next < from ? from : to;
      this.isPlaying.value = false;
    }
  }
}
