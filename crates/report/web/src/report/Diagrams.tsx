// Bodies and brains as boxes and arrows, in columns from left to right.

import type { VNode } from "preact";

import { paletteColor } from "../replay/look";
import type { Diagram } from "./data";

const BOX_HEIGHT = 18;
const LETTER = 6.2;
/** Only the strongest links of a larger brain are drawn. */
const MOST_LINKS = 400;

interface Box {
  x: number;
  y: number;
  width: number;
}

/** Each node is as far to the right as it is from the root. */
export function BodyDiagram({ diagram }: { diagram: Diagram }): VNode {
  const depths = new Map([[0, 0]]);
  for (const [node, depth] of depths) {
    for (const { from, to } of diagram.links) if (from === node && !depths.has(to)) depths.set(to, depth + 1);
  }
  const columns = diagram.nodes.map((_, node) => depths.get(node) ?? 0);
  return <Drawing diagram={diagram} columns={columns} gaps={[200, 86]} />;
}

/** A neuron is one further to the right than the nearest that feeds it. */
export function BrainDiagram({
  diagram,
  inputs,
  outputs,
}: {
  diagram: Diagram;
  inputs: number;
  outputs: number;
}): VNode {
  const firstOutput = diagram.nodes.length - outputs;
  const depths = new Map(Array.from({ length: inputs }, (_, node) => [node, 0]));
  for (const [node, depth] of depths) {
    for (const { from, to } of diagram.links)
      if (from === node && to < firstOutput && !depths.has(to)) depths.set(to, depth + 1);
  }
  const hidden = diagram.nodes.slice(0, firstOutput).map((_, node) => depths.get(node) ?? 1);
  const columns = [...hidden, ...diagram.nodes.slice(firstOutput).map(() => Math.max(...hidden) + 1)];
  const links = diagram.links
    .toSorted((a, b) => Math.abs(b.weight) - Math.abs(a.weight))
    .slice(0, MOST_LINKS);
  return <Drawing diagram={{ ...diagram, links }} columns={columns} gaps={[80, 30]} />;
}

function Drawing({
  diagram: { nodes, links },
  columns,
  gaps,
}: {
  diagram: Diagram;
  columns: number[];
  gaps: [number, number];
}): VNode {
  const members = Array.from({ length: Math.max(...columns) + 1 }, (_, column) =>
    [...columns.keys()].filter((it) => columns[it] === column),
  );
  const widths = members.map((own) => 14 + LETTER * Math.max(0, ...own.map((node) => nodes[node].length)));
  const lefts = widths.map((_, column) =>
    widths.slice(0, column).reduce((sum, width) => sum + width + gaps[0], 40),
  );
  const height = 60 + gaps[1] * Math.max(...members.map((own) => own.length));
  const boxes = columns.map((column, node): Box => {
    const place = members[column].indexOf(node) - (members[column].length - 1) / 2;
    return { x: lefts[column], y: height / 2 + gaps[1] * place, width: widths[column] };
  });
  const width = 60 + Math.max(...boxes.map((box) => box.x + box.width));
  const strongest = Math.max(1e-9, ...links.map((link) => Math.abs(link.weight)));
  return (
    <svg
      width={width}
      viewBox={`0 0 ${width} ${height}`}
      font-family="system-ui, sans-serif"
      font-size="11"
      text-anchor="middle"
      fill="currentColor"
    >
      {links.map(({ from, to, label, weight }, index) => {
        const earlier = links.slice(0, index).filter((it) => it.from === from && it.to === to).length;
        const { path, middle } = route(boxes[from], boxes[to], earlier);
        const [share, color] = [
          Math.abs(weight) / strongest,
          label ? "#888" : paletteColor(weight < 0 ? 0 : 1),
        ];
        return (
          <g>
            <path
              d={path}
              fill="none"
              stroke={color}
              stroke-width={0.5 + 1.5 * share}
              opacity={0.25 + 0.75 * share}
            />
            <circle cx={boxes[to].x - 2} cy={boxes[to].y} r="2.5" fill={color} />
            {label && (
              <text x={middle[0]} y={middle[1] - 4} font-size="10">
                {label}
              </text>
            )}
          </g>
        );
      })}
      {boxes.map(({ x, y, width }, node) => (
        <g>
          <rect
            x={x}
            y={y - BOX_HEIGHT / 2}
            width={width}
            height={BOX_HEIGHT}
            rx="5"
            fill="#eef1f5"
            stroke="#aab2bd"
          />
          <text x={x + width / 2} y={y + 4} fill="black">
            {nodes[node]}
          </text>
        </g>
      ))}
    </svg>
  );
}

/** From the right of one box to the left of another. A link that goes back arches over, as does a repeated one. */
function route(from: Box, to: Box, earlier: number): { path: string; middle: [number, number] } {
  const [start, isBack] = [from.x + from.width, to.x <= from.x];
  const [reach, lift] = [isBack ? 45 : (to.x - start) / 2, (isBack ? 32 : 0) + 20 * earlier];
  return {
    path: `M${start} ${from.y}C${start + reach} ${from.y - lift} ${to.x - reach} ${to.y - lift} ${to.x} ${to.y}`,
    middle: [(start + to.x) / 2, (from.y + to.y) / 2 - 0.75 * lift],
  };
}
