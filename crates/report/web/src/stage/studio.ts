// Draws views. It remembers nothing between them but what it would be slow to build again.

import { Raycaster, Scene, Vector2, WebGLRenderer } from "three";

import type { Part } from "../replay/pose";
import type { Replay } from "../replay/replay";
import { Cast } from "./cast";
import { type Pane, panesOf, type Player } from "./panes";
import { Surroundings } from "./surroundings";
import { Trails } from "./trails";
import type { View } from "./view";

/** In the pixels of a page. `ratio` is the pixels of the picture to each of those. */
export interface Size {
  width: number;
  height: number;
  ratio: number;
}

interface Troupe {
  cast: Cast;
  trails: Trails;
}

export class Studio {
  private readonly renderer: WebGLRenderer;
  private readonly scene = new Scene();
  private readonly surroundings: Surroundings;
  private troupes = new Map<Replay, Troupe>();
  private panes: Pane[] = [];

  /** A studio that is not fine draws rougher shadows. Throws if the browser has no WebGL 2. */
  constructor(
    readonly canvas: HTMLCanvasElement,
    private readonly isFine: boolean,
  ) {
    this.renderer = new WebGLRenderer({ canvas, antialias: true });
    this.surroundings = new Surroundings(isFine);
    this.renderer.shadowMap.enabled = true;
    this.scene.add(this.surroundings.group);
  }

  /** Whether the browser could give the canvas all its pixels. */
  get isWhole(): boolean {
    const context = this.renderer.getContext();
    const { drawingBufferWidth: width, drawingBufferHeight: height } = context;
    return !context.isContextLost() && width === this.canvas.width && height === this.canvas.height;
  }

  draw(view: View, size: Size): Pane[] {
    const { renderer } = this;
    const [width, height] = [size.width, size.height].map((it) => Math.max(1, Math.round(it * size.ratio)));
    if (this.canvas.width !== width || this.canvas.height !== height) renderer.setSize(width, height, false);
    renderer.setClearColor(view.scenery.background);
    renderer.setScissorTest(false);
    renderer.clear();
    renderer.setScissorTest(true);

    this.panes = panesOf(view, size.width, size.height);
    const former = this.troupes;
    const players = this.panes.flatMap((pane) => pane.players);
    this.troupes = new Map(players.map((player) => [player.replay, this.troupeFor(player, former)]));
    for (const pane of this.panes) this.drawPane(pane, view, size);
    // Only now, so that the shaders which old and new share are not compiled again.
    for (const [replay, troupe] of former) if (this.troupes.get(replay) !== troupe) dismiss(troupe);
    return this.panes;
  }

  /** What is at a point of the last picture. */
  pick(x: number, y: number): { replay: number; part: Part } | undefined {
    const pane = this.panes.find(
      (it) => x >= it.left && x < it.left + it.width && y >= it.top && y < it.top + it.height,
    );
    const player = pane?.players.find((it) => !it.ghost);
    if (!pane || !player) return undefined;
    const ray = new Raycaster();
    ray.setFromCamera(
      new Vector2((2 * (x - pane.left)) / pane.width - 1, 1 - (2 * (y - pane.top)) / pane.height),
      pane.camera,
    );
    const part = this.troupes.get(player.replay)?.cast.hit(ray);
    return part && { replay: player.index, part: player.replay.parts[part.owner] };
  }

  dispose(): void {
    this.troupes.forEach(dismiss);
    this.surroundings.dispose();
    this.renderer.dispose();
    this.renderer.forceContextLoss();
  }

  private troupeFor(player: Player, former: Map<Replay, Troupe>): Troupe {
    const known = former.get(player.replay);
    if (known?.cast.looks === player.looks && known.cast.ghost === player.ghost) return known;
    return {
      cast: new Cast(player.replay, player.looks, player.ghost, this.isFine),
      trails: new Trails(player, player.ghost),
    };
  }

  private drawPane({ players, camera, target, side, ...pane }: Pane, view: View, size: Size): void {
    const troupes = players.flatMap(({ replay, frame }) => {
      const troupe = this.troupes.get(replay);
      troupe?.cast.pose(frame, view.overlays.spin);
      troupe?.trails.showUpTo(view.overlays.trails ? frame : 0, size.ratio);
      return troupe ?? [];
    });
    const groups = troupes.flatMap(({ cast, trails }) => [cast.group, trails.group]);
    const distance = camera.position.distanceTo(target);
    const shaded = Math.min(
      1.5 * distance,
      Math.max(distance / 100, ...troupes.map(({ cast }) => cast.reachFrom(target))),
    );
    const isSunken = players.some(({ replay }) => replay.framing.isSunken);
    this.surroundings.arrange(view.scenery, { target, distance, shaded, side, isSunken });

    const edges = [
      pane.left,
      size.height - pane.top - pane.height,
      pane.left + pane.width,
      size.height - pane.top,
    ];
    const [left, bottom, right, top] = edges.map((it) => Math.round(it * size.ratio));
    this.renderer.setViewport(left, bottom, right - left, top - bottom);
    this.renderer.setScissor(left, bottom, right - left, top - bottom);
    this.scene.add(...groups);
    this.renderer.render(this.scene, camera);
    this.scene.remove(...groups);
  }
}

function dismiss({ cast, trails }: Troupe): void {
  cast.dispose();
  trails.dispose();
}
