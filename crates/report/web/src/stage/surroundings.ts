// The ground, the water and the light. They travel with the camera, so they never run out.

import {
  DirectionalLight,
  Group,
  HemisphereLight,
  LinearSRGBColorSpace,
  Mesh,
  PlaneGeometry,
  type ShaderMaterial,
  type Vector3,
} from "three";

import { towards } from "./camera";
import { groundMaterial, type GroundUniforms } from "./materials";
import type { Scenery } from "./view";
import { Water } from "./water";

/** How far the ground reaches, in distances of the camera. */
const REACH = 7;

/** A round number near a length: 1, 2 or 5 times a power of ten. */
export function squareSide(length: number): number {
  const power = 10 ** Math.floor(Math.log10(length));
  return Number((power * ([5, 2].find((it) => it * power <= length * 1.3) ?? 1)).toPrecision(1));
}

/** Where a camera is looking. */
interface Site {
  target: Vector3;
  distance: number;
  /** How far from the target things cast shadows. The less far, the sharper they are. */
  shaded: number;
  /** Of a square. */
  side: number;
  /** Whether the ground lets what is under it be seen. */
  isSunken: boolean;
  /** In pixels of the picture. */
  paneHeight: number;
}

export class Surroundings {
  readonly group = new Group();
  private readonly sky = new HemisphereLight(0xffffff, 0x77736e);
  private readonly sun = new DirectionalLight();
  private readonly water = new Water();
  private readonly ground: Mesh<PlaneGeometry, ShaderMaterial>;
  private readonly uniforms: GroundUniforms;

  constructor(isFine: boolean) {
    const [material, uniforms] = groundMaterial(isFine);
    this.uniforms = uniforms;
    this.ground = new Mesh(new PlaneGeometry(2, 2, 4, 4).rotateX(-Math.PI / 2), material);
    this.ground.renderOrder = -1;
    this.sun.castShadow = true;
    this.sun.shadow.mapSize.setScalar(isFine ? 2048 : 1024);
    this.group.add(this.ground, this.water.group, this.sky, this.sun, this.sun.target);
  }

  arrange(scenery: Scenery, { target, distance, shaded, side, isSunken, paneHeight }: Site): void {
    const { ground, sun, sky, water, uniforms } = this;
    const reach = REACH * (distance + Math.abs(target.y));
    ground.visible = scenery.ground !== "none";
    ground.position.set(target.x, 0, target.z);
    ground.scale.setScalar(reach);
    ground.material.depthWrite = !isSunken;
    uniforms.squaresAcross.value = reach / side;
    uniforms.squaresShift.value.set((target.x / side) % 2, (target.z / side) % 2);
    uniforms.contrast.value = scenery.ground === "squares" ? 0.026 : 0;
    // Taken as they are, without conversion.
    uniforms.color.value.setStyle(scenery.groundColor, LinearSRGBColorSpace);
    uniforms.background.value.setStyle(scenery.background, LinearSRGBColorSpace);

    water.group.visible = scenery.water;
    water.arrange(scenery.background, target, side, paneHeight);

    sky.intensity = 1.9 * scenery.brightness;
    sun.intensity = 1.9 * scenery.brightness;
    sun.target.position.copy(target);
    sun.position
      .copy(target)
      .addScaledVector(towards(scenery.lightBearing, scenery.lightHeight), 3 * distance);
    Object.assign(sun.shadow.camera, { left: -shaded, right: shaded, top: shaded, bottom: -shaded });
    Object.assign(sun.shadow.camera, { near: 0, far: 3 * distance + 2 * reach });
    sun.shadow.camera.updateProjectionMatrix();
    sun.shadow.normalBias = (4 * shaded) / sun.shadow.mapSize.x;
    sun.shadow.intensity = scenery.shadows ? 1 : 0;
  }

  dispose(): void {
    for (const it of [this.ground.geometry, this.ground.material, this.water, this.sun]) it.dispose();
  }
}
