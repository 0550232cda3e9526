// The objects of one replay on the stage. Those that differ only in colour and pose are drawn at once.

import {
  Color,
  Group,
  InstancedMesh,
  type Intersection,
  Matrix4,
  type Raycaster,
  type ShaderMaterial,
  Sphere,
  type Vector3,
} from "three";

import { fromHex, type Look } from "../replay/look";
import { matrixAt, moves, type Part, standsInForSoft } from "../replay/pose";
import type { Replay } from "../replay/replay";
import { ghostPalette, paletteOf } from "../soft/colors";
import { SoftMesh } from "../soft/mesh";
import type { SoftBody } from "../soft/unpack";
import { objectMaterial } from "./materials";
import { displayed, shadedColors } from "./shades";

const GHOST_OPACITY = 0.35;
const MIRROR = new Matrix4().makeScale(-1, 1, 1);
const SPIN_SHADE = 0.28;

interface Batch {
  mesh: InstancedMesh;
  material: ShaderMaterial;
  parts: Part[];
  isMirrored: boolean;
}

export class Instances {
  readonly group = new Group();
  private readonly batches: Batch[];
  private readonly softMeshes: SoftMesh[];
  private readonly spinShade = { value: 0 };
  private frame?: number;
  private isShaded?: boolean;

  /** With a `ghost` colour, all is translucent and of that colour, and what does not move is left out. */
  constructor(
    private readonly replay: Replay,
    readonly looks: readonly Look[],
    readonly ghost: string | undefined,
    private readonly isFine: boolean,
  ) {
    const alike = new Map<string, Part[]>();
    const shapes = [...new Set(replay.parts.map((part) => part.shape))];
    const isWanted = (part: Part): boolean => !ghost || moves(part) || !moves(replay.framing.lead);
    const shown = replay.parts.filter((it) => !looks[it.index].hidden && isWanted(it));
    this.softMeshes = shown.flatMap((part) => (part.soft ? this.softMesh(part, part.soft) : []));
    for (const part of shown.filter((it) => !standsInForSoft(it, replay.parts))) {
      const { opacity, metallic, roughness } = looks[part.index];
      const key = [
        shapes.indexOf(part.shape),
        opacity,
        metallic,
        roughness,
        isMirrored(part),
        canSpin(part),
      ].join();
      if (!alike.get(key)?.push(part)) alike.set(key, [part]);
    }
    this.batches = [...alike.values()].map((parts) => this.batch(parts));
  }

  paint(isShaded: boolean): void {
    if (isShaded === this.isShaded) return;
    this.isShaded = isShaded;
    const { replay, looks, ghost } = this;
    const colors = isShaded ? shadedColors(replay, looks) : looks.map((look) => displayed(look.color));
    for (const { mesh, parts } of this.batches) {
      parts.forEach(({ index }, instance) =>
        mesh.setColorAt(instance, ghost ? new Color(ghost) : colors[index]),
      );
      if (mesh.instanceColor) mesh.instanceColor.needsUpdate = true;
    }
  }

  pose(frame: number, marksSpin: boolean): void {
    this.spinShade.value = marksSpin ? SPIN_SHADE : 0;
    if (frame === this.frame) return;
    this.frame = frame;
    for (const soft of this.softMeshes) soft.pose(frame);
    const matrix = new Matrix4();
    for (const { mesh, parts, isMirrored } of this.batches) {
      parts.forEach((part, instance) => {
        matrixAt(part, frame, matrix);
        mesh.setMatrixAt(instance, isMirrored ? matrix.premultiply(MIRROR) : matrix);
      });
      mesh.instanceMatrix.needsUpdate = true;
      mesh.boundingSphere = null;
    }
  }

  /** How far from a point the furthest part reaches, as last posed. */
  reachFrom(point: Vector3): number {
    const reaches = this.batches.map(({ mesh }) => {
      if (!mesh.boundingSphere) mesh.computeBoundingSphere();
      const { center, radius } = (mesh.boundingSphere ?? new Sphere()).clone().applyMatrix4(mesh.matrixWorld);
      return center.distanceTo(point) + radius;
    });
    for (const { mesh } of this.softMeshes) {
      const { center, radius } = mesh.geometry.boundingSphere ?? new Sphere();
      reaches.push(center.distanceTo(point) + radius);
    }
    return reaches.reduce((a, b) => Math.max(a, b), 0);
  }

  /** The nearest part on a ray. */
  hit(ray: Raycaster): Part | undefined {
    const found = this.batches.flatMap(({ mesh, parts }) =>
      ray
        .intersectObject(mesh)
        .map(({ instanceId = 0, distance }: Intersection) => ({ part: parts[instanceId], distance })),
    );
    for (const { mesh, part } of this.softMeshes)
      found.push(...ray.intersectObject(mesh).map(({ distance }) => ({ part, distance })));
    return found.sort((a, b) => a.distance - b.distance).at(0)?.part;
  }

  dispose(): void {
    for (const soft of this.softMeshes) soft.dispose();
    for (const { mesh, material } of this.batches) {
      for (const it of [mesh.geometry, material, mesh]) it.dispose();
    }
  }

  private softMesh(part: Part, body: SoftBody): SoftMesh {
    const [look, { ghost }] = [this.looks[part.index], this];
    const opacity = look.opacity * (ghost ? GHOST_OPACITY : 1);
    const palette = ghost
      ? ghostPalette(fromHex(ghost))
      : paletteOf(look.color, part.contestant !== undefined);
    const material = objectMaterial({ ...look, opacity, spinShade: { value: 0 } }, this.isFine);
    const soft = new SoftMesh(part, body, palette, material);
    soft.mesh.castShadow = opacity > 0.5;
    // A ghost is a little thinner, or its faces would flicker against those of the solid replay.
    if (ghost) soft.mesh.scale.z = 0.95;
    this.group.add(soft.mesh);
    return soft;
  }

  private batch(parts: Part[]): Batch {
    const look = this.looks[parts[0].index];
    const opacity = look.opacity * (this.ghost ? GHOST_OPACITY : 1);
    const spinShade = canSpin(parts[0]) ? this.spinShade : { value: 0 };
    const material = objectMaterial({ ...look, opacity, spinShade }, this.isFine);
    // A copy, so that each renderer can let go of its own.
    const mesh = new InstancedMesh(parts[0].shape.clone(), material, parts.length);
    mesh.castShadow = opacity > 0.5;
    mesh.frustumCulled = false;
    // three.js turns a mirrored mesh right side out, but not a mirrored instance.
    if (isMirrored(parts[0])) mesh.scale.x = -1;
    this.group.add(mesh);
    return { mesh, material, parts, isMirrored: isMirrored(parts[0]) };
  }
}

function canSpin({ mesh, motion }: Part): boolean {
  return (mesh === "sphere" || mesh === "cylinder") && motion.r.frames.length > 1;
}

function isMirrored({ motion: { s } }: Part): boolean {
  return s.values[0] * s.values[1] * s.values[2] < 0;
}
