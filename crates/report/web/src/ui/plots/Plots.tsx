import type { VNode } from "preact";
import { useMemo } from "preact/hooks";

import { footfallsOf, plotsOf } from "../../replay/plots";
import type { Player } from "../../state/player";
import { Footfalls } from "./Footfalls";
import { LinePlot } from "./LinePlot";

const MOST_PLOTS = 24;

export function Plots({ player }: { player: Player }): VNode | null {
  const [shown, focus, selected] = [player.library.shown.value, player.focus.value, player.selected.value];
  const plots = useMemo(() => plotsOf(shown, focus, selected).slice(0, MOST_PLOTS), [shown, focus, selected]);
  const footfalls = useMemo(() => footfallsOf(shown[focus]), [shown, focus]);
  if (plots.length + footfalls.length === 0) return null;
  return (
    <section class="plots" aria-label="Plots">
      {footfalls.length > 0 && <Footfalls rows={footfalls} player={player} />}
      {plots.map((plot) => (
        <LinePlot key={plot.title + plot.unit} plot={plot} clock={player.clock} />
      ))}
    </section>
  );
}
