import type { VNode } from "preact";

import type { Footfall } from "../../replay/plots";
import type { Player } from "../../state/player";
import { Excess } from "./Excess";
import { SPAN, TimeAxis, Timeline } from "./Timeline";

const MOST_ROWS = 100;

/** A row for each part, with a bar wherever it bears on the ground. */
export function Footfalls({ rows: all, player }: { rows: Footfall[]; player: Player }): VNode {
  const rows = all.slice(0, MOST_ROWS);
  const x = (time: number): string => ((SPAN * time) / (player.clock.duration.value || 1)).toFixed(2);
  const bars = ({ stances }: Footfall, row: number): string =>
    stances.map(([from, to]) => `M${x(from)} ${row + 0.15}H${x(to)}v0.7H${x(from)}z`).join("");
  return (
    <figure class="footfalls" aria-label="footfalls">
      <figcaption>
        footfalls{player.library.shown.value.length > 1 && `, ${player.focus.value + 1}`}
        <Excess shown={rows.length} all={all.length} />
      </figcaption>
      <div>
        <ul>
          {rows.map(({ part: { name, label: full }, label }) => (
            <li key={name} aria-current={name === player.selected.value}>
              <button title={full} onClick={() => (player.selected.value = name)}>
                {label}
              </button>
            </li>
          ))}
        </ul>
        <Timeline clock={player.clock} height={rows.length}>
          {rows.map((row, index) => (
            <path key={row.part.name} d={bars(row, index)} fill={row.color} />
          ))}
        </Timeline>
        <TimeAxis clock={player.clock} />
      </div>
    </figure>
  );
}
