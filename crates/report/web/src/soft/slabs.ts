// The surface of a soft body: each voxel is a slab, and each face that may be seen is a panel within an outline. The
// `replay` crate's `soft/slabs.rs` makes the same.

import { BufferAttribute, BufferGeometry } from "three";

import { displayed } from "../stage/shades";
import { commandsIn } from "./body";
import type { Palette } from "./colors";
import type { SoftBody } from "./unpack";

/** How far the inner edge of an outline lies from a face's edge towards its middle. */
const INSET = 0.09;
const CORNERS = [0, 1, 2, 3];

/** A place on a voxel, which follows the voxel's corners. */
interface Vertex {
  voxel: number;
  /** The share of each corner in its X and Y. */
  weights: number[];
  z: number;
  isOutline: boolean;
}

export class Slabs {
  readonly geometry = new BufferGeometry();
  readonly vertices: Vertex[] = [];
  private readonly indices: number[] = [];

  constructor(private readonly body: SoftBody) {
    const side = (start: number, end: number): number => start * body.points + end;
    const sides = new Set(
      body.corners.flatMap((it) => CORNERS.map((from) => side(it[from], it[(from + 1) % 4]))),
    );
    body.corners.forEach((corners, voxel) => {
      this.addFace(voxel, [3, 2, 1, 0], [1, 1, 1, 1]);
      this.addFace(voxel, CORNERS, [-1, -1, -1, -1]);
      for (const from of CORNERS) {
        // A joined neighbour has the same side, the other way round.
        const to = (from + 1) % 4;
        if (!sides.has(side(corners[to], corners[from])))
          this.addFace(voxel, [from, to, to, from], [1, 1, -1, -1]);
      }
    });
    this.geometry.setIndex(this.indices);
    for (const name of ["position", "color"])
      this.geometry.setAttribute(name, new BufferAttribute(new Float32Array(3 * this.vertices.length), 3));
  }

  /** Gives the geometry the points and the commands of a row. */
  deform(row: Float32Array, palette: Palette): void {
    const [{ body, geometry }, { position, color }] = [this, this.geometry.attributes];
    const colors = commandsIn(body, row).map((command, voxel) => {
      const { face, outline } = palette(body.materials[voxel], command);
      return [displayed(face), displayed(outline)];
    });
    this.vertices.forEach(({ voxel, weights, z, isOutline }, index) => {
      let [x, y] = [0, 0];
      for (const at of CORNERS) {
        x += weights[at] * row[2 * body.corners[voxel][at]];
        y += weights[at] * row[2 * body.corners[voxel][at] + 1];
      }
      const { r, g, b } = colors[voxel][Number(isOutline)];
      position.setXYZ(index, x, y, z);
      color.setXYZ(index, r, g, b);
    });
    position.needsUpdate = color.needsUpdate = true;
    geometry.computeBoundingSphere();
  }

  /**
   * Adds three rings of four vertices: the panel, and the inner and the outer edge of its outline. The face's corners are
   * the voxel's, anticlockwise from outside, each at the front (1) or the back (-1).
   */
  private addFace(voxel: number, corners: number[], ends: number[]): void {
    const first = this.vertices.length;
    const middle = CORNERS.map((at) => corners.filter((it) => it === at).length / 4);
    const middleEnd = ends.reduce((sum, end) => sum + end) / 4;
    for (const [ring, inset] of [INSET, INSET, 0].entries()) {
      corners.forEach((corner, place) => {
        const weights = middle.map((share, at) => inset * share + (at === corner ? 1 - inset : 0));
        const z = ((ends[place] + inset * (middleEnd - ends[place])) * this.body.depth) / 2;
        this.vertices.push({ voxel, weights, z, isOutline: ring > 0 });
      });
    }
    const rim = CORNERS.map((from) => [8 + from, 8 + ((from + 1) % 4), 4 + ((from + 1) % 4), 4 + from]);
    for (const [a, b, c, d] of [...rim, CORNERS])
      this.indices.push(...[a, b, c, a, c, d].map((it) => first + it));
  }
}
