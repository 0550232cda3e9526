// Draws views. It remembers nothing between them but what it would be slow to build again.

import { Raycaster, Scene, Vector2, WebGLRenderer } from "three";

import { roverNear } from "../map/draw";
import type { Replay } from "../replay/replay";
import { nameOfRover } from "../swarm/rovers";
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
  /** The colour that the canvas is filled with, if there is nothing else on it. */
  private blank?: string;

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
    const isResized = this.canvas.width !== width || this.canvas.height !== height;
    if (isResized) gl.setSize(width, height, false);
    this.panes = panesOf(view, size.width, size.height);
    // Maps are drawn with the overlay. Without a graphics card, even to clear the canvas under them is slow.
    const deep = this.panes.filter((pane) => !pane.sheet);
    const { background } = this.panes[0].scenery;
    const blank = deep.length === 0 ? background : undefined;
    if (isResized || !blank || blank !== this.blank) {
      gl.setClearColor(background);
      gl.setScissorTest(false);
      gl.clear();
      gl.setScissorTest(true);
    }
    this.blank = blank;

    const former = this.drawings;
    const replays = deep.flatMap((pane) => pane.replays);
    this.drawings = new Map(replays.map((placed) => [placed.replay, this.drawingOf(placed, former)]));
    for (const pane of deep) this.drawPane(pane, view, size);
    // Only now, so that the shaders which old and new share are not compiled again.
    for (const [replay, drawing] of former) if (this.drawings.get(replay) !== drawing) release(drawing);
    return this.panes;
  }

  /** Of the last picture. */
  paneAt(x: number, y: number): Pane | undefined {
    return this.panes.find(
      (it) => x >= it.left && x < it.left + it.width && y >= it.top && y < it.top + it.height,
    );
  }

  /** The object or rover at a point of the last picture. */
  pick(x: number, y: number): { replay: number; name: string } | undefined {
    const pane = this.paneAt(x, y);
    const placed = pane?.replays.find((it) => !it.ghost);
    if (!pane || !placed) return undefined;
    if (pane.sheet) {
      if (x - pane.left > pane.sheet.width || y - pane.top > pane.sheet.height) return undefined;
      const id = roverNear(pane.sheet, placed.frame, x - pane.left, y - pane.top);
      return id === undefined ? undefined : { replay: placed.index, name: nameOfRover(id) };
    }
    const ray = new Raycaster();
    ray.setFromCamera(
      new Vector2((2 * (x - pane.left)) / pane.width - 1, 1 - (2 * (y - pane.top)) / pane.height),
      pane.camera,
    );
    const part = this.drawings.get(placed.replay)?.instances.hit(ray);
    return part && { replay: placed.index, name: placed.replay.parts[part.owner].name };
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

  private drawPane({ replays, scenery, camera, target, side, ...pane }: Pane, view: View, size: Size): void {
    const drawings = replays.flatMap(({ replay, frame }) => {
      const drawing = this.drawings.get(replay);
      drawing?.instances.paint(view.overlays.shades);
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
    const paneHeight = pane.height * size.ratio;
    this.surroundings.arrange(scenery, { target, distance, shaded, side, isSunken, paneHeight });

    const edges = [
      pane.left,
      size.height - pane.top - pane.height,
      pane.left + pane.width,
      size.height - pane.top,
    ];
    const [left, bottom, right, top] = edges.map((it) => Math.round(it * size.ratio));
    this.gl.setViewport(left, bottom, right - left, top - bottom);
    this.gl.setScissor(left, bottom, right - left, top - bottom);
    this.gl.setClearColor(scenery.background);
    this.scene.add(...groups);
    this.gl.render(this.scene, camera);
    this.scene.remove(...groups);
  }
}

function release({ instances, trails }: Drawing): void {
  instances.dispose();
  trails.dispose();
}
