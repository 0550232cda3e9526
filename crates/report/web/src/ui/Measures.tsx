import type { VNode } from "preact";

import { wordingOf } from "../replay/measures";
import { worded } from "./controls";

/** A trial's measures in words and with units. Each has the name that formulas know it by as its tooltip. */
export function Measures({
  values,
  isOfSwarm,
}: {
  values: Record<string, unknown>;
  isOfSwarm: boolean;
}): VNode {
  return (
    <dl class="measures">
      {Object.entries(values).map(([name, value]) => {
        const { label, unit } = wordingOf(name, isOfSwarm);
        return (
          <div key={name} title={name}>
            <dt>{label}</dt>
            <dd>{value == null ? "none" : `${worded(value)} ${unit}`.trim()}</dd>
          </div>
        );
      })}
    </dl>
  );
}
