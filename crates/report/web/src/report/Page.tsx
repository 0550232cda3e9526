import type { ComponentChildren, VNode } from "preact";
import { useState } from "preact/hooks";

import { Choice } from "../ui/controls";
import { Champions } from "./Champions";
import type { Report } from "./data";
import { FigureView, TableView } from "./Figures";
import { PlayableFigure } from "./PlayableFigure";
import type { Player } from "./Screening";

/** With more arms than colours, the figures start with one condition. */
const MOST_AT_ONCE = 6;

export function Page({
  report,
  player,
  children,
}: {
  report: Report;
  player: Player;
  children?: ComponentChildren;
}): VNode {
  const [chosen, choose] = useState(report.arms > MOST_AT_ONCE && report.conditions.length > 1 ? "0" : "all");
  // The title of the figure whose player is open.
  const [playing, setPlaying] = useState<string>();
  const condition = chosen === "all" ? undefined : Number(chosen);
  const options = report.conditions.map((name, index): [string, string] => [String(index), name]);
  const go = (title: string): void => document.getElementById(title)?.scrollIntoView();
  return (
    <main>
      <h1>{report.title}</h1>
      <p class="finding" role="note">
        {report.finding.join(" ")}
      </p>
      {children}
      <nav>
        {[...report.sections.map((it) => it.title), "Methods"].map((title) => (
          <button onClick={() => go(title)}>{title}</button>
        ))}
        {options.length > 1 && (
          <Choice label="Condition" value={chosen} options={[["all", "All"], ...options]} onChange={choose} />
        )}
      </nav>
      {report.sections.map(({ title, figures, tables }) => (
        <section key={title} id={title}>
          <h2>{title}</h2>
          {title === "Champions" && report.exhibits.length > 0 && (
            <Champions exhibits={report.exhibits} condition={condition} player={player} />
          )}
          <div class="figures">
            {figures.map((figure) =>
              figure.replays?.some(Boolean) ? (
                <PlayableFigure
                  key={figure.title}
                  figure={figure}
                  condition={condition}
                  player={player}
                  isPlaying={playing === figure.title}
                  onPlay={() => setPlaying(figure.title)}
                />
              ) : (
                <FigureView key={figure.title} figure={figure} condition={condition} />
              ),
            )}
          </div>
          {tables.map((table) => (
            <TableView key={table.title} table={table} />
          ))}
        </section>
      ))}
      <section id="Methods">
        <h2>Methods</h2>
        <p>{report.methods}</p>
        <details>
          <summary>study.toml</summary>
          <pre>{report.study}</pre>
        </details>
        <p>In the results folder, this command gives the same results again:</p>
        <pre>{report.command}</pre>
      </section>
    </main>
  );
}
