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
} from "../stage/view";
import { Clock } from "./clock";
import { Library } from "./library";

export class Player {
  readonly library = new Library();
  readonly clock = new Clock(this.library.shown);

  readonly layout = signal<Layout>("side");
  readonly follow = signal<Follow>("auto");
  readonly orbit = signal(HOME);
  readonly overlays = signal(USUAL_OVERLAYS);
  readonly scene = signal<Scene>({});
  readonly theme = signal<Theme>("light");
  /** The name of an object. */
  readonly selected = signal<string | undefined>(undefined);
  /** The name of a replay. */
  readonly focused = signal<string | undefined>(undefined);

  /** Which replay is edited and exported, and is solid among ghosts. */
  readonly focus = computed(() => Math.max(0, this.library.names.indexOf(this.focused.value ?? "")));
  readonly current = computed(() => this.library.shown.value.at(this.focus.value));
  readonly scenery = computed(() => sceneryOf(this.scene.value, this.theme.value));
  readonly view = computed((): View => ({
    shown: this.library.shown.value,
    focus: this.focus.value,
    layout: this.layout.value,
    time: this.clock.time.value,
    follow: this.follow.value,
    orbit: this.orbit.value,
    scenery: this.scenery.value,
    overlays: this.overlays.value,
    selected: this.selected.value,
  }));

  /** Shows these replays from their start. */
  async open(names: readonly string[]): Promise<void> {
    if (!(await this.library.show(names))) return;
    const { clock } = this;
    batch(() => {
      this.adoptScene();
      this.forgetAbsent();
      clock.marks.value = {};
      clock.time.value = clock.speed.value < 0 ? clock.duration.value : 0;
      clock.isPlaying.value =
        clock.duration.value > 0 && !matchMedia("(prefers-reduced-motion: reduce)").matches;
    });
  }

  /** Adds a replay to those on show, or takes it away. The clock runs on. */
  async compare(name: string): Promise<void> {
    const { names } = this.library;
    if (names.length === 0) return this.open([name]);
    await this.library.show(names.includes(name) ? names.filter((it) => it !== name) : [...names, name]);
    this.forgetAbsent();
    this.clock.seek(this.clock.time.value);
  }

  /** Opens the replay so many places down the list from the one in focus. */
  async browse(places: number): Promise<void> {
    const sources = this.library.sources.value;
    const index = sources.findIndex((source) => source === this.current.value?.replay.source) + places;
    if (index >= 0 && index < sources.length) await this.open([sources[index].name]);
  }

  resetCamera(): void {
    this.orbit.value = HOME;
    this.follow.value = "auto";
  }

  /** Follows something, from the same side and with it in the middle. */
  startFollowing(follow: Follow): void {
    this.follow.value = follow;
    this.orbit.value = { ...this.orbit.value, pan: HOME.pan };
  }

  toggleOverlay(name: keyof Overlays): void {
    this.overlays.value = { ...this.overlays.value, [name]: !this.overlays.value[name] };
  }

  private adoptScene(): void {
    const scene = this.current.value?.replay.log.notes.scene;
    if (scene && Object.keys(scene).length > 0) this.scene.value = scene;
  }

  private forgetAbsent(): void {
    const replay = this.current.value?.replay;
    const objects = replay?.parts.map((part) => `object:${part.name}`) ?? [];
    const contestants = replay?.contestants.map((_, index) => `contestant:${index}`) ?? [];
    if (!objects.includes(`object:${this.selected.value ?? ""}`)) this.selected.value = undefined;
    if (!["nothing", ...objects, ...contestants].includes(this.follow.value)) this.follow.value = "auto";
  }
}
