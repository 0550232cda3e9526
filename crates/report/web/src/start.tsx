// Sets up the player, with whatever the page came with.

import { effect } from "@preact/signals";
import { render } from "preact";

import { Driver } from "./drive/driver";
import { givenVehicle } from "./drive/server";
import { givenGallery } from "./gallery/cards";
import { givenTrial } from "./live/server";
import { Watcher } from "./live/watcher";
import { givenSources } from "./log/source";
import { keepHistory } from "./state/history";
import { followLink } from "./state/link";
import { Player } from "./state/player";
import { followSystemTheme } from "./state/theme";
import { App } from "./ui/App";

/** If the user has given any `files`, it opens with those. */
export function startPlayer(root: HTMLElement, files: readonly File[] = []): void {
  const player = new Player();
  const { sources, shown, hasReport } = givenSources();
  player.library.sources.value = sources;
  followSystemTheme(player.theme);
  const vehicle = givenVehicle();
  const driver = vehicle && new Driver(vehicle, player);
  const trial = givenTrial();
  const watcher = trial && new Watcher(trial, player);
  const held = driver ?? watcher;
  const isFramed = window.self !== window.top;
  const links = { hasReport: hasReport && !isFramed, hasGallery: givenGallery() !== undefined };

  // A trial that is driven or watched is in no link, so the address is then left as it is.
  const begin = (): void => {
    driver?.resetCamera();
    if (held) void held.start();
    else if (!isFramed) keepHistory(player, shown);
  };
  queueMicrotask(() => {
    // First, so that the log is on its way while the page is built.
    void followLink(player, files.length > 0 ? player.library.add(files) : shown).then(begin);
    render(<App player={player} driver={driver} watcher={watcher} {...links} />, root);
  });
  addEventListener("beforeunload", (event) => player.hasUnsavedEdits && event.preventDefault());
  if (isFramed) addEventListener("hashchange", () => void followLink(player, shown));

  effect(() => {
    document.title = [player.current.value?.replay.title ?? [], "Rabbitstew"].flat().join(" – ");
  });
}
