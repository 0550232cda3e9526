// The ground and the light. Both travel with the camera, so they never run out.

import {
  Color,
  DirectionalLight,
  Group,
  HemisphereLight,
  Mesh,
  PlaneGeometry,
  ShadowMaterial,
  Vector2,
  type Vector3,
} from "three";

import { towards } from "./camera";
import type { Scenery } from "./view";

/** How far the ground reaches, in distances of the camera. */
const REACH = 7;
const SHADOW_TEXELS = 2048;

const VERTEX = `
  vGround = position.xz;
  #include <fog_vertex>`;

// The squares are a product of two square waves. Each is averaged over the pixel, through its integral, so
// that distant squares fade to grey and do not shimmer.
const FRAGMENT = `
  vec2 place = vGround * squaresAcross + squaresShift;
  vec2 pixel = fwidth(place) + 1e-4;
  vec2 wave = (abs(mod(place - pixel / 2.0, 2.0) - 1.0) - abs(mod(place + pixel / 2.0, 2.0) - 1.0)) / pixel;
  vec3 lit = color * (1.0 + contrast * wave.x * wave.y) * mix(0.5, 1.0, getShadowMask());
  gl_FragColor = vec4(mix(lit, background, smoothstep(0.08, 1.0, length(vGround))), 1.0);
  #include <tonemapping_fragment>`;

/** A round number near a length: 1, 2 or 5 times a power of ten. */
export function squareSide(length: number): number {
  const power = 10 ** Math.floor(Math.log10(length));
  return Number((power * ([5, 2].find((it) => it * power <= length * 1.3) ?? 1)).toPrecision(1));
}

export class Surroundings {
  readonly group = new Group();
  private readonly sky = new HemisphereLight(0xffffff, 0x77736e);
  private readonly sun = new DirectionalLight();
  private readonly ground = new Mesh(
    new PlaneGeometry(2, 2, 8, 8).rotateX(-Math.PI / 2),
    new ShadowMaterial(),
  );
  private readonly uniforms = {
    squaresAcross: { value: 1 },
    squaresShift: { value: new Vector2() },
    contrast: { value: 0 },
    background: { value: new Color() },
  };

  constructor() {
    const { ground, sun, sky } = this;
    // Pushed back a little, so that what lies flat on it shows.
    Object.assign(ground.material, {
      transparent: false,
      polygonOffset: true,
      polygonOffsetFactor: 1,
      polygonOffsetUnits: 1,
    });
    ground.material.onBeforeCompile = (shader) => {
      const declarations =
        "uniform float squaresAcross, contrast; uniform vec2 squaresShift; uniform vec3 background;";
      Object.assign(shader.uniforms, this.uniforms);
      shader.vertexShader = `varying vec2 vGround;\n${shader.vertexShader.replace("#include <fog_vertex>", VERTEX)}`;
      shader.fragmentShader = shader.fragmentShader.replace("#include <tonemapping_fragment>", FRAGMENT);
      shader.fragmentShader = `varying vec2 vGround; ${declarations}\n${shader.fragmentShader}`;
    };
    ground.receiveShadow = true;
    ground.renderOrder = -1;
    sun.castShadow = true;
    sun.shadow.mapSize.setScalar(SHADOW_TEXELS);
    sun.shadow.radius = 2;
    this.group.add(ground, sky, sun, sun.target);
  }

  /** Arranges all about the point that a camera looks at from a distance. A `sunken` ground hides nothing. */
  arrange(scenery: Scenery, target: Vector3, distance: number, side: number, isSunken: boolean): void {
    const { ground, sun, sky, uniforms } = this;
    const reach = REACH * (distance + Math.abs(target.y));
    ground.visible = scenery.ground !== "none";
    ground.position.set(target.x, 0, target.z);
    ground.scale.setScalar(reach);
    ground.material.color.set(scenery.groundColor);
    ground.material.depthWrite = !isSunken;
    uniforms.squaresAcross.value = reach / side;
    uniforms.squaresShift.value.set((target.x / side) % 2, (target.z / side) % 2);
    uniforms.contrast.value = scenery.ground === "squares" ? 0.05 + 0.1 * (1 - ground.material.color.g) : 0;
    uniforms.background.value.set(scenery.background);

    sky.intensity = 1.9 * scenery.brightness;
    sun.intensity = 1.9 * scenery.brightness;
    sun.target.position.copy(target);
    sun.position
      .copy(target)
      .addScaledVector(towards(scenery.lightBearing, scenery.lightHeight), 3 * distance);
    Object.assign(sun.shadow.camera, { left: -distance, right: distance, top: distance, bottom: -distance });
    Object.assign(sun.shadow.camera, { near: 0, far: 3 * distance + 2 * reach });
    sun.shadow.camera.updateProjectionMatrix();
    sun.shadow.normalBias = (4 * distance) / SHADOW_TEXELS;
    sun.shadow.intensity = scenery.shadows ? 1 : 0;
  }

  dispose(): void {
    for (const it of [this.ground.geometry, this.ground.material, this.sun]) it.dispose();
  }
}
