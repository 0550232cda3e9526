// Water: light from above, and motes that stay where they are, so that whatever the camera follows is seen to move.

import {
  BufferGeometry,
  Color,
  Float32BufferAttribute,
  Group,
  LinearSRGBColorSpace,
  MathUtils,
  Mesh,
  PlaneGeometry,
  Points,
  ShaderMaterial,
  Vector3,
} from "three";

const MOTES = 1800;
/** The side of the cube of motes that is repeated through all of space, in sides of the ground's squares. */
const SPAN = 14;
/** The diameter of a mote, in the same unit. */
const DIAMETER = 0.04;

// It fills the pane, behind all else. Colours are blended as they are displayed.
const BACKDROP = {
  vertexShader: `
    varying vec3 vRay;
    void main() {
      vec3 ray = vec3(position.x / projectionMatrix[0][0], position.y / projectionMatrix[1][1], -1.0);
      vRay = ray * mat3(viewMatrix);
      gl_Position = vec4(position.xy, 1.0, 1.0);
    }`,
  fragmentShader: `
    uniform vec3 color;
    varying vec3 vRay;
    void main() {
      float rise = smoothstep(-0.8, 0.2, normalize(vRay).y);
      gl_FragColor = vec4(mix(color * vec3(0.5, 0.7, 0.8), color + vec3(0.12, 0.16, 0.14), rise), 1.0);
    }`,
};

// Each mote is drawn in whichever copy of the cube puts it nearest to the target. It fades out before it leaps to the
// next copy, and before it comes so near to the eye that it would hide something.
const MOTE = {
  vertexShader: `
    uniform vec3 target;
    uniform float span, diameter, paneHeight;
    varying float vOpacity;
    void main() {
      vec3 offset = fract(position - target / span) - 0.5;
      vec4 seen = viewMatrix * vec4(target + span * offset, 1.0);
      gl_Position = projectionMatrix * seen;
      float size = diameter * (0.5 + fract(97.0 * position.x));
      float pixels = size * projectionMatrix[1][1] * paneHeight / (-2.0 * seen.z);
      gl_PointSize = max(pixels, 2.0);
      vOpacity = (1.0 - smoothstep(0.3, 0.5, length(offset))) * smoothstep(0.04, 0.2, -seen.z / span) * min(pixels / 2.0, 1.0);
    }`,
  fragmentShader: `
    varying float vOpacity;
    void main() {
      float disc = 1.0 - smoothstep(0.3, 0.5, length(gl_PointCoord - 0.5));
      gl_FragColor = vec4(0.92, 0.98, 1.0, 0.7 * vOpacity * disc);
    }`,
};

export class Water {
  readonly group = new Group();
  private readonly uniforms = {
    color: { value: new Color() },
    target: { value: new Vector3() },
    span: { value: 1 },
    diameter: { value: 1 },
    paneHeight: { value: 1 },
  };
  private readonly backdrop = new Mesh(
    new PlaneGeometry(2, 2),
    new ShaderMaterial({ ...BACKDROP, uniforms: this.uniforms, depthTest: false, depthWrite: false }),
  );
  private readonly motes = new Points(
    scattered(MOTES),
    new ShaderMaterial({ ...MOTE, uniforms: this.uniforms, transparent: true, depthWrite: false }),
  );

  constructor() {
    this.backdrop.renderOrder = -2;
    this.backdrop.frustumCulled = this.motes.frustumCulled = false;
    this.group.add(this.backdrop, this.motes);
  }

  /** `side` is that of the ground's squares, and `paneHeight` is in pixels of the picture. */
  arrange(color: string, target: Vector3, side: number, paneHeight: number): void {
    const { uniforms } = this;
    uniforms.color.value.setStyle(color, LinearSRGBColorSpace);
    uniforms.target.value.copy(target);
    uniforms.span.value = SPAN * side;
    uniforms.diameter.value = DIAMETER * side;
    uniforms.paneHeight.value = paneHeight;
  }

  dispose(): void {
    for (const { geometry, material } of [this.backdrop, this.motes]) {
      geometry.dispose();
      material.dispose();
    }
  }
}

/** Points in the unit cube, which are the same each time, so that exports repeat. */
function scattered(count: number): BufferGeometry {
  MathUtils.seededRandom(1);
  const places = Array.from({ length: 3 * count }, () => MathUtils.seededRandom());
  return new BufferGeometry().setAttribute("position", new Float32BufferAttribute(places, 3));
}
