import type { ComponentChildren, VNode } from "preact";
import { useEffect, useMemo, useRef } from "preact/hooks";

import { type Figure, pointsOf, type Table } from "./data";
import { draw } from "./draw";
import { saveCsv, saveSvg } from "./files";

/** With the arms of one condition, or of all. Strips have room for all. */
export function FigureView({ figure, condition }: { figure: Figure; condition?: number }): VNode | null {
  const holder = useRef<HTMLDivElement>(null);
  const points = useMemo(
    () => pointsOf(figure, figure.kind === "strips" ? undefined : condition),
    [figure, condition],
  );
  useEffect(() => holder.current?.replaceChildren(draw(figure, points)), [points]);
  if (points.length === 0) return null;
  return (
    <Captioned title={figure.title} caption={figure.caption} onCsv={() => saveCsv(figure, points)}>
      <div ref={holder} />
    </Captioned>
  );
}

export function Captioned(props: {
  title: string;
  caption: string;
  onCsv?: () => void;
  children: ComponentChildren;
}): VNode {
  const figure = useRef<HTMLElement>(null);
  const save = (): void => {
    const svg = figure.current?.querySelector("svg");
    if (svg) saveSvg(svg, props.title);
  };
  return (
    <figure ref={figure} aria-label={props.title}>
      <div class="row">
        <h3>{props.title}</h3>
        <button onClick={save}>SVG</button>
        {props.onCsv && <button onClick={props.onCsv}>CSV</button>}
      </div>
      {props.children}
      <figcaption class="hint">{props.caption}</figcaption>
    </figure>
  );
}

export function TableView({ table: { title, caption, columns, rows } }: { table: Table }): VNode {
  return (
    <div class="table">
      <h3>{title}</h3>
      <div>
        <table aria-label={title}>
          <thead>
            <tr>
              {columns.map((column) => (
                <th>{column}</th>
              ))}
            </tr>
          </thead>
          <tbody>
            {rows.map((row) => (
              <tr>
                {row.map((cell) => (
                  <td>{cell}</td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </div>
      <p class="hint">{caption}</p>
    </div>
  );
}
