// The geometry behind each `mesh` of a log. Only the shape is read from a file: its colours, textures and
// motion are not.

import {
  Box3,
  BoxGeometry,
  BufferAttribute,
  BufferGeometry,
  CylinderGeometry,
  LoadingManager,
  Mesh,
  MeshBasicMaterial,
  type Object3D,
  SphereGeometry,
  Vector3,
} from "three";
import { ColladaLoader } from "three/addons/loaders/ColladaLoader.js";
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";
import { STLLoader } from "three/addons/loaders/STLLoader.js";
import { toCreasedNormals } from "three/addons/utils/BufferGeometryUtils.js";

import { download, type Source } from "../log/source";
import { Fault, messageOf } from "../log/fault";

const MOST_TRIANGLES = 2_000_000;
/** Faces that meet at a greater angle keep their edge. */
const CREASE = Math.PI / 6;

/** One of Review's three meshes, or nothing. A crowd gets coarser ones. */
export function primitive(name: string, isCrowd: boolean): BufferGeometry | undefined {
  const segments = isCrowd ? 12 : 32;
  if (name === "cube") return new BoxGeometry();
  if (name === "sphere") return new SphereGeometry(1, segments, segments / 2);
  return name === "cylinder" ? new CylinderGeometry(1, 1, 1, segments) : undefined;
}

/** Reads STL, COLLADA or glTF, whichever the contents are. */
export async function loadShape(address: string, source: Source): Promise<BufferGeometry> {
  const get = (it: string): Promise<Blob> => (it.startsWith("data:") ? download(it) : source.beside(it));
  const path = address.replaceAll("\\", "/");
  const folder = path.startsWith("data:") ? "" : path.slice(0, path.lastIndexOf("/") + 1);
  const bytes = await (await get(path)).arrayBuffer();
  const kind = kindOf(bytes);
  let scene: Object3D | undefined;
  try {
    if (kind === "glTF") scene = await readGltf(bytes, (it) => get(it.includes(":") ? it : folder + it));
    else scene = kind === "COLLADA" ? readCollada(bytes) : readStl(bytes, kind);
  } catch (error) {
    throw new Fault(`cannot be read as ${kind.replace("binary ", "")}: ${messageOf(error)}`);
  }
  const corners = scene ? triangles(scene) : new Float32Array();
  if (corners.length === 0) throw new Fault("has no triangles");
  if (!corners.every(Number.isFinite)) throw new Fault("has a corner that is not a finite number");
  return toCreasedNormals(
    new BufferGeometry().setAttribute("position", new BufferAttribute(corners, 3)),
    CREASE,
  );
}

/** The sides of the least box that is centred on the origin and holds a shape. None is zero. */
export function boxAboutOrigin(shape: BufferGeometry): Vector3 {
  const { min, max } = boundsOf(shape);
  const sides = min.clone().negate().max(max).multiplyScalar(2);
  return sides.max(new Vector3().setScalar(Math.max(sides.x, sides.y, sides.z) * 1e-3));
}

export function boundsOf(shape: BufferGeometry): Box3 {
  return (shape.boundingBox ??= new Box3().setFromBufferAttribute(
    shape.attributes.position as BufferAttribute,
  ));
}

function kindOf(bytes: ArrayBuffer): "binary STL" | "STL" | "COLLADA" | "glTF" {
  // The length decides, because a binary STL file may begin with anything. Some have bytes to spare.
  const spare = bytes.byteLength - binaryLength(bytes);
  if (spare >= 0 && spare < 50) return "binary STL";
  const start = new TextDecoder().decode(bytes.slice(0, 200)).trimStart();
  if (start.startsWith("<")) return "COLLADA";
  return /^(\{|glTF)/.test(start) ? "glTF" : "STL";
}

/** As a binary STL file's count of triangles has it. */
function binaryLength(bytes: ArrayBuffer): number {
  return bytes.byteLength >= 84 ? 84 + 50 * new DataView(bytes).getUint32(80, true) : NaN;
}

function readStl(bytes: ArrayBuffer, kind: string): Object3D {
  if (kind !== "STL") return new Mesh(new STLLoader().parse(bytes.slice(0, binaryLength(bytes))));
  const text = new TextDecoder().decode(bytes).trimStart().toLowerCase();
  if (!text.startsWith("solid") || !text.includes("endsolid"))
    throw new Fault("it is cut short, or is no mesh file");
  return new Mesh(new STLLoader().parse(text));
}

function readCollada(bytes: ArrayBuffer): Object3D | undefined {
  const withoutTextures = new LoadingManager().setURLModifier(() => "data:,");
  const scene = new ColladaLoader(withoutTextures).parse(new TextDecoder().decode(bytes), "")?.scene;
  if (!scene) throw new Fault("it is not well-formed XML");
  return scene;
}

async function readGltf(bytes: ArrayBuffer, get: (address: string) => Promise<Blob>): Promise<Object3D> {
  const lent: string[] = [];
  const loader = new GLTFLoader().register((parser) => ({
    name: "shape only",
    loadMaterial: () => Promise.resolve(new MeshBasicMaterial()),
    beforeRoot: async () => {
      for (const buffer of (parser.json as { buffers?: { uri?: string }[] }).buffers ?? []) {
        const { uri } = buffer;
        if (uri === undefined) continue;
        const blob = await get(uri).catch((error: unknown) => {
          throw new Fault(`its buffer ${uri.slice(0, 60)} ${messageOf(error)}`);
        });
        lent.push((buffer.uri = URL.createObjectURL(blob)));
      }
    },
  }));
  try {
    return (await loader.parseAsync(bytes, "")).scene;
  } finally {
    for (const address of lent) URL.revokeObjectURL(address);
  }
}

/** The corners of all of a scene's triangles, each in its place. */
function triangles(scene: Object3D): Float32Array {
  const corners: number[] = [];
  const corner = new Vector3();
  scene.updateMatrixWorld(true);
  scene.traverse((node) => {
    if (!(node instanceof Mesh)) return;
    const { index, attributes } = node.geometry as BufferGeometry;
    const count = (index ?? attributes.position).count;
    if (corners.length / 9 + count / 3 > MOST_TRIANGLES) {
      throw new Fault(`has more triangles than the limit of ${MOST_TRIANGLES}`);
    }
    const order = node.matrixWorld.determinant() < 0 ? [2, 1, 0] : [0, 1, 2];
    for (let first = 0; first + 3 <= count; first += 3) {
      for (const offset of order) {
        corner.fromBufferAttribute(attributes.position, index ? index.getX(first + offset) : first + offset);
        corners.push(...corner.applyMatrix4(node.matrixWorld));
      }
    }
  });
  return new Float32Array(corners);
}
