// The part of a link after `#`, which restores what was being looked at. `docs/viewer.md` lists its keys.

import { batch } from "@preact/signals";

import { type Orbit, type Overlays, USUAL_OVERLAYS, WHOLE_CHART, zoomed } from "../stage/view";
import type { Player } from "./player";

/** A link to the present view. With a time in it, it opens paused there. */
export function linkTo(player: Player, hasTime: boolean): string {
  const { clock, library, orbit, chart, overlays } = player;
  const keys = new URLSearchParams();
  const put = (key: string, value: string | undefined, usual?: string): void => {
    if (value !== undefined && value !== usual) keys.append(key, value);
  };
  for (const { replay } of library.sources.value.length > 1 ? library.shown.value : []) {
    if (replay.source.isLinkable) put("show", replay.source.name);
  }
  put("layout", player.layout.value, "side");
  put("focus", String(player.focus.value + 1), "1");
  put("t", hasTime ? written([clock.time.value], 7) : undefined);
  put("range", written(clock.range.value, 7), written([0, clock.duration.value], 7));
  put("speed", written([clock.speed.value], 3), String(clock.usualSpeed.value));
  put("camera", writtenOrbit(orbit.value), writtenOrbit(player.home.value));
  put("map", written([chart.value.zoom, ...chart.value.pan], 6), "1,0,0");
  for (const layer of chart.value.hidden) put("hide", layer);
  put("follow", player.follow.value, "auto");
  put("select", player.selected.value);
  put("draw", writtenOverlays(overlays.value), writtenOverlays(USUAL_OVERLAYS));
  put("theme", new URLSearchParams(location.hash.slice(1)).has("theme") ? player.theme.value : undefined);
  // These need no escaping here, and a shorter link makes a coarser QR code.
  const fragment = keys.toString().replace(/%(2C|3A|2F)/g, decodeURIComponent);
  return location.href.split("#")[0] + (fragment && `#${fragment}`);
}

/** A page that a report has unpacked for itself has an address that nothing else can open. */
export function hasAddress(): boolean {
  return location.protocol !== "blob:";
}

/** Whether the address has the token of a `rabbitstew` server, which lets in whoever has it. */
export function hasToken(): boolean {
  return /^\/[\da-f]{32}\//.test(location.pathname);
}

/**
 * Opens the `remembered` replays, or those that the address asks for, or else the `usual` ones, and restores the view.
 * A value that makes no sense is ignored.
 */
export async function followLink(
  player: Player,
  usual: readonly string[],
  remembered?: readonly string[],
): Promise<void> {
  const keys = new URLSearchParams(location.hash.slice(1));
  const names = remembered ?? (keys.has("show") ? [...new Set(keys.getAll("show"))] : usual);
  const theme = keys.get("theme");
  if (theme === "light" || theme === "dark") player.theme.value = theme;
  await player.open(names);
  // Another link has been followed meanwhile.
  if (player.library.isLoading.value) return;
  if (names !== usual && !player.current.value) {
    const faults = player.library.faults.value;
    await player.open(usual);
    player.library.faults.value = [...faults, ...player.library.faults.value];
  }

  const { clock } = player;
  const numbers = (key: string): number[] => {
    const values =
      keys
        .get(key)
        ?.split(",")
        .map((it) => parseFloat(it)) ?? [];
    return values.every(Number.isFinite) ? values : [];
  };
  const [time, range, drawn] = [numbers("t").at(0), numbers("range"), keys.get("draw")?.split(",")];
  batch(() => {
    player.layout.value = keys.get("layout") === "ghosts" ? "ghosts" : "side";
    player.focused.value = player.library.names.at((numbers("focus").at(0) ?? 1) - 1);
    player.orbit.value = orbitOf(numbers("camera"), player.home.value);
    const [zoom = 1, x = 0, y = 0]: (number | undefined)[] = numbers("map");
    player.chart.value = zoomed(
      { ...WHOLE_CHART, pan: [x, y], hidden: keys.getAll("hide") },
      zoom > 0 ? zoom : 1,
    );
    player.follow.value = keys.get("follow") ?? "auto";
    player.selected.value = keys.get("select") ?? undefined;
    const [labels, trails, contacts, spin, shades] = ["labels", "trails", "contacts", "spin", "shades"].map(
      (it) => !!drawn?.includes(it),
    );
    player.overlays.value = drawn ? { labels, trails, contacts, spin, shades } : USUAL_OVERLAYS;
    clock.setSpeed(numbers("speed").at(0));
    clock.marks.value = { from: range.at(0), to: range.at(1) };
    clock.seek(time ?? clock.range.value[clock.speed.value < 0 ? 1 : 0]);
    if (time !== undefined) clock.isPlaying.value = false;
  });
}

function written(values: readonly number[], digits: number): string {
  return values.map((value) => Number(value.toPrecision(digits))).join();
}

function writtenOverlays(overlays: Overlays): string {
  return Object.entries(overlays)
    .flatMap(([name, isOn]) => (isOn ? [name] : []))
    .join();
}

function writtenOrbit({ bearing, height, distance, pan }: Orbit): string {
  return written([bearing, height, distance, ...(pan.some((it) => it !== 0) ? pan : [])], 5);
}

function orbitOf(values: number[], home: Orbit): Orbit {
  const [bearing = home.bearing, height = home.height, distance = 1, x = 0, y = 0, z = 0]: (
    number | undefined
  )[] = values;
  return {
    bearing,
    height: Math.min(Math.max(height, -89.9), 89.9),
    distance: distance > 0 ? distance : 1,
    pan: [x, y, z],
  };
}
