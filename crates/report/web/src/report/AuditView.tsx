import type { VNode } from "preact";

import type { Audit, Score, Table } from "./data";
import { TableView } from "./Figures";

export function AuditView({ audit }: { audit: Audit }): VNode {
  const isOpposed = audit.tests[0].opposed !== null;
  const width = isOpposed ? 3 : 2;
  const tests: Table = {
    title: "Its audit",
    caption: `Mean scores over ${audit.trials} fresh starts, with the change and its standard error.`,
    columns: ["", "Alone", "Against its opponent"].slice(0, width),
    rows: audit.tests.map((it) => [it.name, cell(it.alone), cell(it.opposed)].slice(0, width)),
  };
  const { penetration, top_speed: speed = 0, energy = 0 } = audit;
  const vitals =
    penetration === undefined
      ? []
      : [
          `Deepest penetration ${(penetration * 1e3).toFixed(1)} mm, of all but joined parts; top speed of a part ${speed.toFixed(2)} m/s; ${energy.toFixed(1)} J spent in a trial.`,
        ];
  if (audit.joined_overlap !== undefined)
    vitals.push(
      `Joined parts overlap by at most ${(audit.joined_overlap * 100).toFixed(0)}% of the smaller.`,
    );
  return (
    <div aria-label="Audit">
      {audit.flags.length === 0 && <p>It passes the audit: its brain earns its score.</p>}
      {audit.flags.map((flag) => (
        <p class="flag">{flag.words}</p>
      ))}
      <p>{[...audit.remarks, ...vitals].join(" ")}</p>
      <div class="figures">
        <TableView table={tests} />
        <TableView table={tableOfCuts(audit)} />
      </div>
    </div>
  );
}

/** Cuts are tried on fewer starts than the other tests, so their losses are from a score of their own. */
function tableOfCuts({ cuts }: Audit): Table {
  return {
    title: "Each sensor and motor cut",
    caption: "Mean scores alone, over the first few of those starts, with the change and its standard error.",
    columns: ["", "Intact", "Cut"],
    rows: cuts.map(({ name, alone }) => [name, (alone.score + alone.loss).toFixed(2), cell(alone)]),
  };
}

function cell(figure: Score | null): string {
  if (!figure) return "";
  const { score, loss, error } = figure;
  const change = ` (${loss > 0 ? "−" : "+"}${Math.abs(loss).toFixed(2)} ± ${error.toFixed(2)})`;
  return score.toFixed(2) + (error > 0 || loss !== 0 ? change : "");
}
