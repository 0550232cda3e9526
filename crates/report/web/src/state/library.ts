// The logs that can be opened, and those of them that are.

import { batch, signal } from "@preact/signals";

import { chosen, MISSING, Refusal, type Source } from "../log/source";
import { messageOf } from "../log/fault";
import type { Look } from "../replay/look";
import { openReplay, type Replay, type Styled } from "../replay/replay";

export const MOST_SHOWN = 9;
const ONLY_A_MESH = "is a mesh, and only logs are played. Open a log (.json) that names it.";

export class Library {
  readonly sources = signal<readonly Source[]>([]);
  readonly shown = signal<readonly Styled[]>([]);
  /** The names of those on show, or of those that soon will be. */
  readonly wanted = signal<readonly string[]>([]);
  readonly isLoading = signal(false);
  /** Why some of what was last asked for is not on show. */
  readonly faults = signal<readonly string[]>([]);

  /** The user's files other than logs, by name. */
  private readonly meshes = new Map<string, File>();
  /** Edits outlive a replay's time on show. */
  private readonly edits = new WeakMap<Source, readonly Look[]>();
  private readonly unsaved = new Set<Source>();
  /** What was last asked for, whether it opened or not. */
  private asked: readonly string[] = [];
  /** Whether some of that failed for want of a file that the user has yet to give. */
  private lacksMesh = false;

  /**
   * Shows these logs in place of the others, unless none of them opens.
   * Resolves to whether the show has changed.
   */
  async show(names: readonly string[]): Promise<boolean> {
    const wanted = (this.wanted.value = this.asked = names.slice(0, MOST_SHOWN));
    const faults = names.length > MOST_SHOWN ? [`At most ${MOST_SHOWN} replays are shown at once.`] : [];
    const opened: Styled[] = [];
    this.isLoading.value = true;
    // One at a time, since each may take much memory to read.
    for (const name of wanted) {
      try {
        opened.push(await this.open(name));
      } catch (error) {
        faults.push(faultOf(name, error));
      }
      if (this.asked !== wanted) return false;
    }
    this.settle(opened, faults);
    return opened.length > 0;
  }

  /**
   * Shows the first of the candidates that opens, in the place of one of the replays on show.
   * Resolves to its name, if there is one.
   */
  async swap(index: number, candidates: readonly string[]): Promise<string | undefined> {
    const faults: string[] = [];
    this.isLoading.value = true;
    for (const name of candidates) {
      const wanted = (this.wanted.value = this.asked = this.names.toSpliced(index, 1, name));
      const opened = await this.open(name).catch((error: unknown) => void faults.push(faultOf(name, error)));
      if (this.asked !== wanted) return undefined;
      if (!opened) continue;
      this.settle(this.shown.value.toSpliced(index, 1, opened), faults);
      return name;
    }
    this.settle([], faults);
    return undefined;
  }

  /** Shows a replay that is not in the list, in place of the others and of any that are being read. */
  present(replay: Replay): void {
    batch(() => {
      this.wanted.value = this.asked = [];
      this.isLoading.value = false;
      this.faults.value = [];
      this.shown.value = [{ replay, looks: replay.looks }];
    });
  }

  /**
   * Adds the user's files to the list. Returns the logs to show: those among them or, if all are meshes, those that
   * were waiting for a mesh.
   */
  add(files: readonly File[]): readonly string[] {
    const isMesh = (file: File): boolean => /\.(stl|dae|gltf|glb|bin)$/i.test(file.name);
    for (const file of files.filter(isMesh)) this.meshes.set(file.name, file);
    const added = files.filter((file) => !isMesh(file));
    const names = added.map((file) => {
      // Two runs may well have files of the same name, and the user may want to compare them.
      let name = file.name;
      for (let number = 2; this.find(name); number++) name = `${file.name} (${number})`;
      this.sources.value = [...this.sources.value, chosen(file, name, this.meshes)];
      return name;
    });
    if (names.length > 0) return names;
    if (this.lacksMesh) return this.asked;
    this.faults.value = files.map(({ name }) => `${name}: ${ONLY_A_MESH}`);
    return [];
  }

  restyle(index: number, looks: readonly Look[]): void {
    const { replay } = this.shown.value[index];
    this.edits.set(replay.source, looks);
    this.unsaved[looks === replay.looks ? "delete" : "add"](replay.source);
    this.shown.value = this.shown.value.with(index, { replay, looks });
  }

  noteSaved({ replay }: Styled): void {
    this.unsaved.delete(replay.source);
  }

  get hasUnsavedEdits(): boolean {
    return this.unsaved.size > 0;
  }

  get names(): string[] {
    return this.shown.value.map(({ replay }) => replay.source.name);
  }

  private settle(opened: readonly Styled[], faults: readonly string[]): void {
    this.lacksMesh = faults.some((fault) => fault.endsWith(MISSING));
    batch(() => {
      this.isLoading.value = false;
      this.faults.value = faults;
      if (opened.length > 0) this.shown.value = opened;
      this.wanted.value = this.names;
    });
  }

  private find(name: string): Source | undefined {
    return this.sources.value.find((source) => source.name === name);
  }

  private async open(name: string): Promise<Styled> {
    const source = this.find(name);
    if (!source) throw new Error("is not among this page's replays");
    const present = this.shown.value.find(({ replay }) => replay.source === source);
    const replay = present?.replay ?? (await openReplay(source));
    // A running study may have written the file again since it was edited.
    const edited = this.edits.get(source);
    return { replay, looks: edited?.length === replay.looks.length ? edited : replay.looks };
  }
}

function faultOf(name: string, error: unknown): string {
  return error instanceof Refusal ? error.message : `${name}: ${messageOf(error)}`;
}
