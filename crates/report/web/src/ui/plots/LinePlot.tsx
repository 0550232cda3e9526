import type { VNode } from "preact";
import { useMemo } from "preact/hooks";

import type { Curve, Plot } from "../../replay/plots";
import type { Clock } from "../../state/clock";
import { brief } from "../controls";
import { Excess } from "./Excess";
import { SPAN, TimeAxis, Timeline } from "./Timeline";

const HEIGHT = 100;
const MOST_CURVES = 48;
/** Curves of one colour are told apart by these. There is one for each replay that can be on show. */
const DASHES = ["none", "6 3", "1.5 3", "8 3 1.5 3", "13 3", "3 1.5", "1.5 7", "7 2 1.5 2 1.5 2", "4 7"];

/** Its legend has this many `rows`. */
export function LinePlot({ plot, rows, clock }: { plot: Plot; rows: number; clock: Clock }): VNode {
  const duration = clock.duration.value;
  const curves = plot.curves.slice(0, MOST_CURVES);
  const [low, high] = useMemo(() => extent(curves), [plot]);
  const y = (value: number): number => HEIGHT * (1 - (value - low) / (high - low));
  const paths = useMemo(
    () => curves.map((curve) => pathOf(curve, duration, y, plot.unit === "rad")),
    [plot, duration],
  );
  return (
    <figure aria-label={plot.title} style={{ "--columns": Math.ceil(curves.length / rows) }}>
      <figcaption>
        {plot.title} {plot.unit && <span class="hint">({plot.unit})</span>}
        <Excess shown={curves.length} all={plot.curves.length} />
      </figcaption>
      <div class="axis hint">
        <span>{brief(high)}</span>
        <span>{brief(low)}</span>
      </div>
      <Timeline clock={clock} height={HEIGHT}>
        {low < 0 && high > 0 && <path class="zero" d={`M0 ${y(0)}H${SPAN}`} />}
        {paths.map((path, index) => (
          <Stroke curves={curves} index={index} path={path} />
        ))}
      </Timeline>
      <TimeAxis clock={clock} />
      <Legend curves={curves} clock={clock} />
    </figure>
  );
}

function Stroke({ curves, index, path }: { curves: Curve[]; index: number; path: string }): VNode {
  const { color } = curves[index];
  const alike = curves.slice(0, index).filter((it) => it.color === color).length;
  return <path class="curve" d={path} stroke={color} stroke-dasharray={DASHES[alike % DASHES.length]} />;
}

/** With each curve's value at the playhead. */
function Legend({ curves, clock }: { curves: Curve[]; clock: Clock }): VNode {
  const valueOf = ({ values, interval }: Curve): number =>
    values[Math.min(Math.round(clock.time.value / interval), values.length - 1)];
  return (
    <ul class="legend">
      {curves.map((curve, index) => (
        <li title={curve.label}>
          <svg width="22" height="4" aria-hidden="true">
            <Stroke curves={curves} index={index} path="M0 2H22" />
          </svg>
          <span>{curve.label}</span> <b>{brief(valueOf(curve))}</b>
        </li>
      ))}
    </ul>
  );
}

/** The least and the greatest value, with zero between them, and never equal. */
function extent(curves: Curve[]): [number, number] {
  let [low, high] = [0, 0];
  for (const { values } of curves) {
    for (const value of values) [low, high] = [Math.min(low, value), Math.max(high, value)];
  }
  return [low, high > low ? high : low + 1];
}

/**
 * Where many values fall on one unit of width, only their least and greatest are kept, so no spike is lost.
 * An angle that `wraps` from π to −π gets a gap there.
 */
function pathOf(
  { values, interval }: Curve,
  duration: number,
  y: (value: number) => number,
  wraps: boolean,
): string {
  const stride = Math.max(1, Math.floor(duration / interval / SPAN));
  let [path, before] = ["", NaN];
  for (let start = 0; start < values.length; start += stride) {
    const group = values.slice(start, start + stride);
    const x = ((SPAN * start * interval) / (duration || 1)).toFixed(1);
    for (const value of new Set([Math.min(...group), Math.max(...group)])) {
      const isJoined = wraps && stride === 1 ? Math.abs(value - before) < Math.PI : path !== "";
      path += `${isJoined ? "L" : "M"}${x} ${y(value).toFixed(1)}`;
      before = value;
    }
  }
  return path;
}
