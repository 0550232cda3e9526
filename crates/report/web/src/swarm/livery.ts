// How rovers and layers look. A rover's shape tells its group, and its colour its group and role.

import type { Layer, Swarm } from "./unpack";

/** Okabe and Ito's six, and then some of Tol's. They stay distinct under colour blindness, on light and dark. */
const ROVER_COLORS = [
  "#0a84d6",
  "#e69f00",
  "#009e73",
  "#cc79a7",
  "#d55e00",
  "#56b4e9",
  "#999933",
  "#aa4499",
  "#7766dd",
  "#ee3377",
];
/** Of the study's own rovers, in their first role. */
export const FIRST_COLOR = ROVER_COLORS[0];
/** The world's layers take these in turn, and the second is light. They are drawn faint, under the rovers. */
const LAYER_COLORS = ["#c98a3d", "#f0c514", "#8a6fdf", "#ee5544", "#3fb950", "#b05fe0", "#2bb5c4"];
/** For the values in a layer of colours, from 1. */
const CELL_COLORS = ["#e5484d", "#30a46c", "#3e8bff", "#f0c514", "#b05fe0", "#2bb5c4", "#f28c28", "#e86fb0"];
/** Role 0, and the eight others that an effector can show. */
const ROLES = 9;

/** The left half of an outline, of three edges from nose to tail. Its length is about 2. */
export type Shape = readonly (readonly [forward: number, left: number])[];

// prettier-ignore
const SHAPES: Shape[] = [
  [[1.1, 0], [0.1, 0.4], [-0.9, 0.8], [-0.5, 0]],
  [[1, 0], [0.3, 0.62], [-0.85, 0.62], [-0.85, 0]],
  [[1.15, 0], [-0.3, 0.72], [-0.65, 0.36], [-1, 0]],
  [[0.8, 0], [0.05, 0.55], [-0.7, 1.1], [-0.15, 0]],
];

/** One line of the legend. */
export interface Kind {
  label: string;
  color: string;
  shape: Shape;
}

export function shapeOf(group: number): Shape {
  return SHAPES[group % SHAPES.length];
}

/** The whole outline, as the path of an SVG or a canvas. */
export function outlineOf(shape: Shape): string {
  const points = [...shape, ...shape.map(([forward, left]) => [forward, -left]).reverse()];
  return `M${points.join(" ")}Z`;
}

/** For each group, by role. It rests only on what groups declare, so that it holds throughout a live view. */
export function colorsOf({ groups }: Swarm): string[][] {
  let taken = 0;
  return groups.map(({ roles, effectors }) => {
    const [first, hasRoles] = [taken, effectors.includes("role")];
    taken += hasRoles ? roles.length || ROLES : 1;
    return Array.from({ length: 16 }, (_, role) => ROVER_COLORS[(first + role) % ROVER_COLORS.length]);
  });
}

/** Every role that is named or shown, or else the group itself. */
export function kindsOf(swarm: Swarm): Kind[] {
  const colors = colorsOf(swarm);
  return swarm.groups.flatMap(({ name, roles, effectors }, group) => {
    const named = effectors.includes("role") ? roles.length : 0;
    const listed = [...colors[group].keys()].filter((it) => it < named || swarm.roles[group] & (1 << it));
    const isPlain = named === 0 && swarm.roles[group] <= 1;
    return (isPlain ? [0] : listed).map((role) => ({
      label: isPlain ? name : `${swarm.groups.length > 1 ? `${name}: ` : ""}${nameOfRole(roles, role)}`,
      color: colors[group][role],
      shape: shapeOf(group),
    }));
  });
}

export function nameOfRole(roles: readonly string[], role: number): string {
  return roles.at(role) ?? `role ${role}`;
}

/** Of a cell with this byte. */
export function colorOfCell({ holds, index }: Layer, byte: number, isLight: boolean): string {
  if (holds === "walls") return isLight ? "#4a535f" : "#98a2af";
  if (holds === "colours") return CELL_COLORS[(byte + CELL_COLORS.length - 1) % CELL_COLORS.length];
  return LAYER_COLORS[index % LAYER_COLORS.length];
}
