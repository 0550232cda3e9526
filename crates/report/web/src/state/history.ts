// Keeps the browser's history in step with the player. A reload, or an address copied from the bar, comes back to the
// same view, and Back returns to the replays that were on show before.

import { effect, signal } from "@preact/signals";

import { followLink, linkTo } from "./link";
import type { Player } from "./player";

/** The address is written once the view has rested for this many milliseconds. */
const REST = 300;

/** A place in the history. It has the names because a link leaves out the user's own files. */
interface Entry {
  names: readonly string[];
  link: string;
}

/** The `usual` replays are those that an address which names none opens. */
export function keepHistory(player: Player, usual: readonly string[]): void {
  const journeys = signal(0);
  let entry: Entry | undefined;
  const write = (): void => entry && history.replaceState(entry, "", entry.link);

  effect(() => {
    const { names, shown } = player.library;
    if (journeys.value > 0 || names.length === 0) return undefined;
    // A reload loses the user's own files, and must not put their camera on some other replay.
    const isLinkable = shown.value.some(({ replay }) => replay.source.isLinkable);
    const link = isLinkable ? linkTo(player, !player.clock.isPlaying.value) : location.href.split("#")[0];
    const next = { names, link };
    if (entry && JSON.stringify(entry.names) !== JSON.stringify(names)) {
      write();
      history.pushState(next, "", next.link);
    }
    entry = next;
    const timer = setTimeout(write, REST);
    return () => clearTimeout(timer);
  });

  // This also comes when the user edits the address, and then it has no state.
  addEventListener("popstate", ({ state }) => {
    journeys.value++;
    entry = undefined;
    void followLink(player, usual, (state as Entry | null)?.names).finally(() => journeys.value--);
  });
}
