// Which of the page's panels are open. None of it is part of the view.

import { signal } from "@preact/signals";

import { isSide } from "../export/offscreen";

export const TABS = ["Replays", "Objects", "Scene", "Export"] as const;
export type Tab = (typeof TABS)[number];

function isRoomy(): boolean {
  return window.self === window.top && innerWidth >= 900 && innerHeight >= 600;
}

export class Panels {
  readonly tab = signal<Tab | undefined>(undefined);
  readonly dialog = signal<"share" | "keys" | undefined>(undefined);
  readonly hasPlots = signal(false);
  /** Of pictures and videos, in pixels. */
  readonly exportSize = signal({ width: 1920, height: 1080 });

  /** A frame in another page, or a phone, starts with the picture alone. */
  constructor(replays: number, isLive: boolean) {
    this.hasPlots.value = isRoomy();
    this.tab.value = (isLive ? innerWidth >= 640 : isRoomy() && replays > 1) ? "Replays" : undefined;
  }

  /** The width over the height of an export, while one is being set up. The screen then has that shape. */
  get exportAspect(): number | undefined {
    const { width, height } = this.exportSize.value;
    return this.tab.value === "Export" && isSide(width) && isSide(height) ? width / height : undefined;
  }

  /** Where the panel would crowd the picture, it is left for the user to open. */
  showRover(): void {
    if (isRoomy() || this.tab.value !== undefined) this.tab.value = "Objects";
  }

  /** An upright phone has room for the plots or the panel. */
  togglePlots(): void {
    const areCovered = this.tab.value !== undefined && innerWidth < Math.min(640, innerHeight);
    this.hasPlots.value = areCovered || !this.hasPlots.value;
    if (areCovered) this.tab.value = undefined;
  }
}
