// All that the user can change, and the view that follows from it.

import { batch, computed, signal } from "@preact/signals";

import type { Scene } from "../log/format";
import {
  type Follow,
  HOME,
  type Layout,
  type Overlays,
  sceneryOf,
  type Theme,
  USUAL_OVERLAYS,
  type View,
  WHOLE_CHART,
} from "../stage/view";
import { idOf } from "../swarm/rovers";
import { Clock } from "./clock";
import { Library } from "./library";

export class Player {
  readonly library = new Library();
  readonly clock = new Clock(this.library.shown);

  readonly layout = signal<Layout>("side");
  readonly follow = signal<Follow>("auto");
  readonly orbit = signal(HOME);
  readonly chart = signal(WHOLE_CHART);
  readonly overlays = signal(USUAL_OVERLAYS);
  /** They hold for every replay, over what its log says. */
  readonly sceneChanges = signal<Scene>({});
  readonly theme = signal<Theme>("light");
  /** The name of an object or a rover. */
  readonly selected = signal<string | undefined>(undefined);
  /** The name of a replay. */
  readonly focused = signal<string | undefined>(undefined);

  /** Which replay is edited and exported, and is solid among ghosts. */
  readonly focus = computed(() => Math.max(0, this.library.names.indexOf(this.focused.value ?? "")));
  readonly current = computed(() => this.library.shown.value.at(this.focus.value));
  readonly scene = computed((): Scene => ({
    ...this.current.value?.replay.log.notes.scene,
    ...this.sceneChanges.value,
  }));
  readonly scenery = computed(() => sceneryOf(this.scene.value, this.theme.value));
  readonly view = computed((): View => ({
    shown: this.library.shown.value,
    focus: this.focus.value,
    layout: this.layout.value,
    time: this.clock.time.value,
    follow: this.follow.value,
    orbit: this.orbit.value,
    chart: this.chart.value,
    scenery: this.scenery.value,
    overlays: this.overlays.value,
    selected: this.selected.value,
  }));

  /** Shows these replays from their start. */
  async open(names: readonly string[]): Promise<void> {
    if (!(await this.library.show(names))) return;
    const { clock } = this;
    batch(() => {
      this.forgetAbsent();
      clock.marks.value = {};
      clock.time.value = clock.speed.value < 0 ? clock.duration.value : 0;
      clock.isPlaying.value =
        clock.duration.value > 0 && !matchMedia("(prefers-reduced-motion: reduce)").matches;
    });
  }

  /** Adds a replay to those on show, or takes it away. The clock runs on. */
  async compare(name: string): Promise<void> {
    const names = this.library.wanted.value;
    if (names.length === 0) return this.open([name]);
    await this.rearrange(names.includes(name) ? names.filter((it) => it !== name) : [...names, name]);
  }

  private async rearrange(names: readonly string[]): Promise<void> {
    await this.library.show(names);
    this.forgetAbsent();
    this.clock.seek(this.clock.time.value);
  }

  /** Puts the replay before or after it in the list in the place of the one in focus. */
  async browse(way: 1 | -1): Promise<void> {
    const [{ names }, focus] = [this.library, this.focus.value];
    const listed = this.library.sources.value
      .map((it) => it.name)
      .filter((it) => it === names[focus] || !names.includes(it));
    const index = listed.indexOf(names[focus]) + way;
    if (index < 0 || index >= listed.length) return;
    if (names.length < 2) return this.open([listed[index]]);
    await this.rearrange(names.with(focus, listed[index]));
    this.focused.value = listed[index];
  }

  resetCamera(): void {
    this.orbit.value = HOME;
    this.chart.value = { ...WHOLE_CHART, hidden: this.chart.value.hidden };
    this.follow.value = "auto";
  }

  /** Follows something, from the same side and with it in the middle. */
  startFollowing(follow: Follow): void {
    this.follow.value = follow;
    this.orbit.value = { ...this.orbit.value, pan: HOME.pan };
    this.chart.value = { ...WHOLE_CHART, hidden: this.chart.value.hidden };
  }

  toggleLayer(name: string): void {
    const { hidden } = this.chart.value;
    const others = hidden.filter((it) => it !== name);
    this.chart.value = { ...this.chart.value, hidden: hidden.includes(name) ? others : [...others, name] };
  }

  toggleOverlay(name: keyof Overlays): void {
    this.overlays.value = { ...this.overlays.value, [name]: !this.overlays.value[name] };
  }

  private forgetAbsent(): void {
    const replay = this.current.value?.replay;
    const objects = replay?.parts.map((part) => `object:${part.name}`) ?? [];
    const contestants = replay?.contestants.map((_, index) => `contestant:${index}`) ?? [];
    const has = (subject: Follow): boolean =>
      replay?.log.swarm ? idOf(subject) !== undefined : [...objects, ...contestants].includes(subject);
    if (!has(`object:${this.selected.value ?? ""}`)) this.selected.value = undefined;
    if (this.follow.value !== "nothing" && !has(this.follow.value)) this.follow.value = "auto";
  }
}
