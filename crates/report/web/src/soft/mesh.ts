// A soft body on the stage.

import { Mesh, type BufferGeometry, type ShaderMaterial } from "three";

import type { Part } from "../replay/pose";
import { rowAt } from "./body";
import type { Palette } from "./colors";
import { Slabs } from "./slabs";
import type { SoftBody } from "./unpack";

export class SoftMesh {
  readonly mesh: Mesh<BufferGeometry, ShaderMaterial>;
  private readonly slabs: Slabs;
  private row?: Float32Array;

  constructor(
    readonly part: Part,
    private readonly body: SoftBody,
    private readonly palette: Palette,
    material: ShaderMaterial,
  ) {
    material.vertexColors = true;
    this.slabs = new Slabs(body);
    this.mesh = new Mesh(this.slabs.geometry, material);
  }

  pose(frame: number): void {
    const row = rowAt(this.body, frame);
    // Most voxels are terrain, which is built only once.
    if (this.row?.every((value, at) => value === row[at])) return;
    this.row = row;
    this.slabs.deform(row, this.palette);
    this.slabs.geometry.computeVertexNormals();
  }

  dispose(): void {
    this.mesh.geometry.dispose();
    this.mesh.material.dispose();
  }
}
