// How surfaces are shaded: by one sun, which casts shadows, and by the sky. three.js's own materials can do far
// more, and without a graphics card they take most of a second to compile.

import { Color, type IUniform, ShaderMaterial, UniformsLib, UniformsUtils, Vector2 } from "three";

const VERTEX = `
  #include <common>
  #include <shadowmap_pars_vertex>
  varying vec3 vLocal, vNormal, vToEye, vTint;
  void main() {
    #include <beginnormal_vertex>
    #include <defaultnormal_vertex>
    #include <begin_vertex>
    #include <project_vertex>
    #include <worldpos_vertex>
    #include <shadowmap_vertex>
    vLocal = position;
    vNormal = normalize(transformedNormal);
    vToEye = -mvPosition.xyz;
    #ifdef USE_INSTANCING_COLOR
      vTint = instanceColor;
    #elif defined(USE_COLOR)
      vTint = color;
    #endif
  }`;

const SUNLIGHT = `
  #include <common>
  #include <lights_pars_begin>
  #include <shadowmap_pars_fragment>
  varying vec3 vLocal, vNormal, vToEye, vTint;

  // From 0 in full shadow to 1. Each look-up blends four texels.
  float sunlight() {
    vec3 at = vDirectionalShadowCoord[0].xyz;
    if (max(abs(at.x - 0.5), abs(at.y - 0.5)) > 0.5 || at.z > 1.0) return 1.0;
    float lit = 0.0;
    #ifdef SOFT_SHADOWS
      vec2 texel = 1.0 / directionalLightShadows[0].shadowMapSize;
      for (float x = -1.0; x <= 1.0; x++) {
        for (float y = -1.0; y <= 1.0; y++) lit += textureLod(directionalShadowMap[0], at + vec3(x * texel.x, y * texel.y, 0), 0.0) / 9.0;
      }
    #else
      lit = textureLod(directionalShadowMap[0], at, 0.0);
    #endif
    return mix(1.0, lit, directionalLightShadows[0].shadowIntensity);
  }`;

// The metallic-roughness model of glTF, with the GGX distribution and Kelemen's visibility term.
const OBJECT = `
  uniform float opacity, metallic, roughness, spinShade;
  void main() {
    float quarter = vLocal.x * vLocal.z;
    vec3 base = vTint * (1.0 - spinShade * saturate(0.5 + quarter / (fwidth(quarter) + 1e-9)));
    vec3 matte = base * (1.0 - metallic), mirror = mix(vec3(0.04), base, metallic);

    vec3 normal = normalize(vNormal), eye = normalize(vToEye), sun = directionalLights[0].direction;
    vec3 halfway = normalize(eye + sun);
    float alpha2 = pow4(max(roughness, 0.15));
    float facets = alpha2 / pow2(pow2(saturate(dot(normal, halfway))) * (alpha2 - 1.0) + 1.0);
    float gloss = facets / (4.0 * max(pow2(dot(sun, halfway)), 0.1));
    vec3 direct = (matte + mirror * gloss) * directionalLights[0].color * saturate(dot(normal, sun)) * sunlight();

    vec3 reflected = normalize(mix(reflect(-eye, normal), normal, roughness));
    vec3 sky = matte * getHemisphereLightIrradiance(hemisphereLights[0], normal)
      + mirror * getHemisphereLightIrradiance(hemisphereLights[0], reflected);
    gl_FragColor = linearToOutputTexel(vec4((direct + sky) / PI, opacity));
  }`;

// The squares are a product of two square waves. Each is averaged over the pixel, through its integral, so that
// distant squares fade to grey and do not shimmer. Colours are blended as they are displayed.
const GROUND = `
  uniform float squaresAcross, contrast;
  uniform vec2 squaresShift;
  uniform vec3 color, background;
  void main() {
    vec2 place = vLocal.xz * squaresAcross + squaresShift;
    vec2 pixel = fwidth(place) + 1e-4;
    vec2 wave = (abs(mod(place - pixel / 2.0, 2.0) - 1.0) - abs(mod(place + pixel / 2.0, 2.0) - 1.0)) / pixel;
    vec3 lit = (color + contrast * wave.x * wave.y) * mix(0.72, 1.0, sunlight());
    gl_FragColor = vec4(mix(lit, background, smoothstep(0.08, 1.0, length(vLocal.xz))), 1.0);
  }`;

export interface GroundUniforms extends Record<string, IUniform> {
  /** From the middle of the ground to its edge. */
  squaresAcross: IUniform<number>;
  squaresShift: IUniform<Vector2>;
  contrast: IUniform<number>;
  color: IUniform<Color>;
  background: IUniform<Color>;
}

export function groundMaterial(isFine: boolean): [ShaderMaterial, GroundUniforms] {
  const uniforms = {
    squaresAcross: { value: 1 },
    squaresShift: { value: new Vector2() },
    contrast: { value: 0 },
    color: { value: new Color() },
    background: { value: new Color() },
  };
  // Pushed back a little, so that what lies flat on it shows.
  const offset = { polygonOffset: true, polygonOffsetFactor: 1, polygonOffsetUnits: 1 };
  return [Object.assign(material(GROUND, uniforms, isFine), offset), uniforms];
}

export interface Finish {
  opacity: number;
  metallic: number;
  roughness: number;
  /** How much darker two of the four quarters about its Y axis are. */
  spinShade: IUniform<number>;
}

/** For instances or vertices, each with its own colour. */
export function objectMaterial(
  { opacity, metallic, roughness, spinShade }: Finish,
  isFine: boolean,
): ShaderMaterial {
  const uniforms = {
    opacity: { value: opacity },
    metallic: { value: metallic },
    roughness: { value: roughness },
    spinShade,
  };
  return Object.assign(material(OBJECT, uniforms, isFine), {
    transparent: opacity < 1,
    depthWrite: opacity === 1,
  });
}

function material(main: string, uniforms: Record<string, IUniform>, isFine: boolean): ShaderMaterial {
  return new ShaderMaterial({
    vertexShader: VERTEX,
    fragmentShader: SUNLIGHT + main,
    uniforms: { ...UniformsUtils.clone(UniformsLib.lights), ...uniforms },
    defines: { SOFT_SHADOWS: isFine },
    lights: true,
  });
}
