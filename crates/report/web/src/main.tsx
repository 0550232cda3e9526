import { effect } from "@preact/signals";
import { render } from "preact";

import { givenSources } from "./log/source";
import { followLink, linkTo } from "./state/link";
import { Player } from "./state/player";
import { followSystemTheme } from "./state/theme";
import { App } from "./ui/App";

const player = new Player();
const { sources, shown, hasReport } = givenSources();
player.library.sources.value = sources;
followSystemTheme(player.theme);

queueMicrotask(() => {
  // First, so that the log is on its way while the page is built.
  void followLink(player, shown).then(keepAddressCurrent);
  render(
    <App player={player} hasReport={hasReport && window.self === window.top} />,
    document.body.appendChild(document.createElement("div")),
  );
});
addEventListener("beforeunload", (event) => player.library.hasUnsavedEdits && event.preventDefault());
addEventListener("hashchange", () => void followLink(player, shown));

effect(() => {
  document.title = [player.current.value?.replay.title ?? [], "Rabbitstew"].flat().join(" – ");
});

/** So that a reload, or an address copied from the bar, comes back to the same view. */
function keepAddressCurrent(): void {
  effect(() => {
    if (!player.current.value?.replay.source.isLinkable || window.self !== window.top) return undefined;
    const link = linkTo(player, !player.clock.isPlaying.value);
    const timer = setTimeout(() => history.replaceState(null, "", link), 300);
    return () => clearTimeout(timer);
  });
}
