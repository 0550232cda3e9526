import type { VNode } from "preact";

/** For a caption: says so if a plot leaves out some of its curves or rows. */
export function Excess({ shown, all }: { shown: number; all: number }): VNode | null {
  return shown < all ? <span class="hint">{` the first ${shown} of ${all}`}</span> : null;
}
