import { signal } from "@preact/signals";
import { render } from "preact";

import { givenGallery, isAtCards } from "./gallery/cards";
import { GalleryPage } from "./gallery/GalleryPage";
import type { Theme } from "./stage/view";
import { startPlayer } from "./start";
import { followSystemTheme } from "./state/theme";

const root = document.body.appendChild(document.createElement("div"));
const gallery = givenGallery();

if (gallery && isAtCards()) {
  const theme = signal<Theme>("light");
  followSystemTheme(theme);
  document.title = "Gallery – Rabbitstew";
  const play = (files: File[]): void => {
    history.pushState(null, "", "player");
    // The cards and the player are two pages, and Back must load the first again.
    addEventListener("popstate", () => isAtCards() && location.reload());
    startPlayer(root, files);
  };
  render(<GalleryPage gallery={gallery} theme={theme} onFiles={play} />, root);
} else {
  startPlayer(root);
}
