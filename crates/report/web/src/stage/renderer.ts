// Draws views. It remembers nothing between them but what it would be slow to build again.

import { Raycaster, Scene, Vector2, WebGLRenderer } from "three";

import type { Part } from "../replay/pose";
import type { Replay } from "../replay/replay";
import { Instances } from "./instances";
import { type Pane, panesOf, type Placed } from "./panes";
import { Surroundings } from "./surroundings";
import { Trails } from "./trails";
import type { View } from "./view";

/** In the pixels of a page. `ratio` is the pixels of the picture to each of those. */
export interface Size {
  width: number;
  height: number;
  ratio: number;
}

interface Drawing {
  instances: Instances;
  trails: Trails;
}

export class Renderer {
  private readonly gl: WebGLRenderer;
  private readonly scene = new Scene();
  private readonly surroundings: Surroundings;
  private drawings = new Map<Replay, Drawing>();
  private panes: Pane[] = [];

  /** A renderer that is not fine draws rougher shadows. Throws if the browser has no WebGL 2. */
  constructor(
    readonly canvas: HTMLCanvasElement,
    private readonly isFine: boolean,
  ) {
    this.gl = new WebGLRenderer({ canvas, antialias: true });
    this.surroundings = new Surroundings(isFine);
    this.gl.shadowMap.enabled = true;
    this.scene.add(this.surroundings.group);
  }

  /** Whether the browser could give the canvas all its pixels. */
  get isWhole(): boolean {
    const context = this.gl.getContext();
    const { drawingBufferWidth: width, drawingBufferHeight: height } = context;
    return !context.isContextLost() && width === this.canvas.width && height === this.canvas.height;
  }

  draw(view: View, size: Size): Pane[] {
    const { gl } = this;
    const [width, height] = [size.width, size.height].map((it) => Math.max(1, Math.round(it * size.ratio)));
    if (this.canvas.width !== width || this.canvas.height !== height) gl.setSize(width, height, false);
    gl.setClearColor(view.scenery.background);
    gl.setScissorTest(false);
    gl.clear();
    gl.setScissorTest(true);

    this.panes = panesOf(view, size.width, size.height);
    const former = this.drawings;
    const replays = this.panes.flatMap((pane) => pane.replays);
    this.drawings = new Map(replays.map((placed) => [placed.replay, this.drawingOf(placed, former)]));
    for (const pane of this.panes) this.drawPane(pane, view, size);
    // Only now, so that the shaders which old and new share are not compiled again.
    for (const [replay, drawing] of former) if (this.drawings.get(replay) !== drawing) release(drawing);
    return this.panes;
  }

  /** What is at a point of the last picture. */
  pick(x: number, y: number): { replay: number; part: Part } | undefined {
    const pane = this.panes.find(
      (it) => x >= it.left && x < it.left + it.width && y >= it.top && y < it.top + it.height,
    );
    const placed = pane?.replays.find((it) => !it.ghost);
    if (!pane || !placed) return undefined;
    const ray = new Raycaster();
    ray.setFromCamera(
      new Vector2((2 * (x - pane.left)) / pane.width - 1, 1 - (2 * (y - pane.top)) / pane.height),
      pane.camera,
    );
    const part = this.drawings.get(placed.replay)?.instances.hit(ray);
    return part && { replay: placed.index, part: placed.replay.parts[part.owner] };
  }

  dispose(): void {
    this.drawings.forEach(release);
    this.surroundings.dispose();
    this.gl.dispose();
    this.gl.forceContextLoss();
  }

  private drawingOf(placed: Placed, former: Map<Replay, Drawing>): Drawing {
    const known = former.get(placed.replay);
    if (known?.instances.looks === placed.looks && known.instances.ghost === placed.ghost) return known;
    return {
      instances: new Instances(placed.replay, placed.looks, placed.ghost, this.isFine),
      trails: new Trails(placed, placed.ghost),
    };
  }

  private drawPane({ replays, camera, target, side, ...pane }: Pane, view: View, size: Size): void {
    const drawings = replays.flatMap(({ replay, frame }) => {
      const drawing = this.drawings.get(replay);
      drawing?.instances.pose(frame, view.overlays.spin);
      drawing?.trails.showUpTo(view.overlays.trails ? frame : 0, size.ratio);
      return drawing ?? [];
    });
    const groups = drawings.flatMap(({ instances, trails }) => [instances.group, trails.group]);
    const distance = camera.position.distanceTo(target);
    const shaded = Math.min(
      1.5 * distance,
      Math.max(distance / 100, ...drawings.map(({ instances }) => instances.reachFrom(target))),
    );
    const isSunken = replays.some(({ replay }) => replay.framing.isSunken);
    this.surroundings.arrange(view.scenery, { target, distance, shaded, side, isSunken });

    const edges = [
      pane.left,
      size.height - pane.top - pane.height,
      pane.left + pane.width,
      size.height - pane.top,
    ];
    const [left, bottom, right, top] = edges.map((it) => Math.round(it * size.ratio));
    this.gl.setViewport(left, bottom, right - left, top - bottom);
    this.gl.setScissor(left, bottom, right - left, top - bottom);
    this.scene.add(...groups);
    this.gl.render(this.scene, camera);
    this.scene.remove(...groups);
  }
}

function release({ instances, trails }: Drawing): void {
  instances.dispose();
  trails.dispose();
}
