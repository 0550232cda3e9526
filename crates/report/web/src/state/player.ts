// All that the user can change, and the view that follows from it.

import { batch, computed, signal } from "@preact/signals";

import type { Scene } from "../log/format";
import type { Styled } from "../replay/replay";
import {
  type Follow,
  HOME,
  homeOf,
  type Layout,
  type Overlays,
  sceneOf,
  sceneryOf,
  type Theme,
  USUAL_OVERLAYS,
  type View,
  WHOLE_CHART,
} from "../stage/view";
import { idOf, whereabouts } from "../swarm/rovers";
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
  readonly home = computed(() => homeOf(this.current.value?.replay));
  readonly scene = computed(() => sceneOf(this.current.value?.replay, this.sceneChanges.value));
  readonly scenery = computed(() => sceneryOf(this.scene.value, this.theme.value));
  readonly view = computed((): View => ({
    shown: this.library.shown.value,
    focus: this.focus.value,
    layout: this.layout.value,
    time: this.clock.time.value,
    follow: this.follow.value,
    orbit: this.orbit.value,
    chart: this.chart.value,
    theme: this.theme.value,
    sceneChanges: this.sceneChanges.value,
    overlays: this.overlays.value,
    selected: this.selected.value,
  }));

  private savedSceneChanges = this.sceneChanges.value;
  /** The home of the replay that the camera was last set for. */
  private lastHome = HOME;

  get hasUnsavedEdits(): boolean {
    const changes = this.sceneChanges.value;
    const isSceneSaved = changes === this.savedSceneChanges || Object.keys(changes).length === 0;
    return this.library.hasUnsavedEdits || !isSceneSaved;
  }

  /** Takes note that a replay has been saved with its edits and the present scene. */
  noteSaved(styled: Styled): void {
    this.library.noteSaved(styled);
    this.savedSceneChanges = this.sceneChanges.value;
  }

  /** Shows these replays from their start. */
  async open(names: readonly string[]): Promise<void> {
    if (await this.library.show(names)) this.begin();
  }

  /** Adds a replay to those on show, or takes it away. The clock runs on. */
  async compare(name: string): Promise<void> {
    const names = this.library.wanted.value;
    if (names.length === 0) return this.open([name]);
    const isNew = !names.includes(name);
    if (!(await this.library.show(isNew ? [...names, name] : names.filter((it) => it !== name)))) return;
    if (isNew) this.reframe();
    else this.forgetAbsent();
  }

  /** Puts the nearest sound replay before or after it in the list in the place of the one in focus. */
  async browse(way: 1 | -1): Promise<void> {
    const [{ names }, focus] = [this.library, this.focus.value];
    const listed = this.library.sources.value.map((it) => it.name);
    if (way < 0) listed.reverse();
    const candidates = listed.slice(listed.indexOf(names[focus]) + 1).filter((it) => !names.includes(it));
    if (candidates.length === 0) return;
    const name = await this.library.swap(focus, candidates);
    if (name === undefined) return;
    this.focused.value = name;
    if (names.length < 2) this.begin();
    else this.reframe();
  }

  resetCamera(): void {
    this.orbit.value = this.home.value;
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

  private begin(): void {
    const { clock } = this;
    batch(() => {
      this.reframe();
      clock.marks.value = {};
      clock.time.value = clock.speed.value < 0 ? clock.duration.value : 0;
      clock.isPlaying.value =
        clock.duration.value > 0 && !matchMedia("(prefers-reduced-motion: reduce)").matches;
    });
  }

  /** A zoom or a pan that suited other replays may miss these altogether. The angle is kept, unless their home differs. */
  private reframe(): void {
    batch(() => {
      this.forgetAbsent();
      const { bearing, height } = this.home.value === this.lastHome ? this.orbit.value : this.home.value;
      this.orbit.value = { ...HOME, bearing, height };
      this.lastHome = this.home.value;
      this.chart.value = { ...WHOLE_CHART, hidden: this.chart.value.hidden };
    });
  }

  /** Lets go of a time, a selection or a subject that the replays on show do not have. */
  private forgetAbsent(): void {
    this.clock.seek(this.clock.time.value);
    const replay = this.current.value?.replay;
    const objects = replay?.parts.map((part) => `object:${part.name}`) ?? [];
    const contestants = replay?.contestants.map((_, index) => `contestant:${index}`) ?? [];
    const has = (subject: Follow): boolean => {
      const [swarm, id] = [replay?.log.swarm, idOf(subject)];
      if (swarm) return id !== undefined && whereabouts(swarm, 0, id) !== undefined;
      return [...objects, ...contestants].includes(subject);
    };
    if (!has(`object:${this.selected.value ?? ""}`)) this.selected.value = undefined;
    if (this.follow.value !== "nothing" && !has(this.follow.value)) this.follow.value = "auto";
  }
}
