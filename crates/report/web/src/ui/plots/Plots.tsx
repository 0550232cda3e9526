import type { VNode } from "preact";
import { useMemo } from "preact/hooks";

import { footfallsOf, plotsOf } from "../../replay/plots";
import { ghostColors } from "../../stage/ghosts";
import type { Player } from "../../state/player";
import { Footfalls } from "./Footfalls";
import { LinePlot } from "./LinePlot";

const MOST_PLOTS = 24;
/** A legend with more entries than this has more columns, and its plot grows wider to hold them. */
const MOST_ROWS = 6;

export function Plots({ player }: { player: Player }): VNode | null {
  const [shown, focus, selected] = [player.library.shown.value, player.focus.value, player.selected.value];
  const layout = player.layout.value;
  const all = useMemo(
    () => plotsOf(shown, focus, selected, ghostColors({ shown, focus, layout })),
    [shown, focus, selected, layout],
  );
  const footfalls = useMemo(() => footfallsOf(shown[focus]), [shown, focus]);
  const plots = all.slice(0, MOST_PLOTS);
  if (plots.length + footfalls.length === 0) return null;
  const entries = Math.max(1, ...plots.map(({ curves }) => curves.length));
  const rows = Math.ceil(entries / Math.ceil(entries / MOST_ROWS));
  return (
    <section class="plots" aria-label="Plots" style={{ "--rows": rows }}>
      {footfalls.length > 0 && <Footfalls rows={footfalls} player={player} />}
      {plots.map((plot) => (
        <LinePlot key={plot.title + plot.unit} plot={plot} rows={rows} clock={player.clock} />
      ))}
      {all.length > plots.length && (
        <p class="hint">There are {all.length - plots.length} more plots in the log.</p>
      )}
    </section>
  );
}
