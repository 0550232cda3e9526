// The keyboard. One table gives both the keys and their help.

import type { VNode } from "preact";

import type { Watcher } from "../live/watcher";
import { HOME, zoomed } from "../stage/view";
import type { Player } from "../state/player";
import { toggleTheme } from "../state/theme";
import type { Panels } from "./panels";
import { Dialog } from "./controls";

interface Shortcut {
  keys: string[];
  does: string;
  /** Whether it works while the user drives, when the letters and arrows are the robot's. */
  isAlwaysOn?: boolean;
  /** Whether it works in a live view, which has a clock of its own. */
  isLive?: boolean;
  /** `which` is the place among `keys` of the one that was pressed. */
  act?: (player: Player, which: number, panels: Panels) => unknown;
}

const SPEEDS = [0.05, 0.1, 0.25, 0.5, 1, 1.5, 2, 3, 4, 5, 10, 20, 40, 100, 200];
const ANGLES = [
  { bearing: 0, height: 4 },
  { bearing: 90, height: 4 },
  { bearing: 0, height: 89.8 },
];

const SHORTCUTS: Shortcut[] = [
  { keys: ["Space"], does: "Play or pause", act: ({ clock }) => clock.toggle() },
  { keys: ["←", "→"], does: "One frame back or on", act: ({ clock }, which) => clock.skip(which ? 1 : -1) },
  {
    keys: ["Shift ←", "Shift →"],
    does: "Ten frames",
    act: ({ clock }, which) => clock.skip(which ? 10 : -10),
  },
  {
    keys: ["Home", "End"],
    does: "The start or the end",
    act: ({ clock }, which) => clock.seek(which ? Infinity : 0),
  },
  {
    keys: ["↓", "↑"],
    does: "Slower or faster",
    act: ({ clock }, which) => {
      const [size, sign] = [Math.abs(clock.speed.value), clock.speed.value < 0 ? -1 : 1];
      clock.setSpeed(
        sign * ((which ? SPEEDS.find((it) => it > size) : SPEEDS.findLast((it) => it < size)) ?? size),
      );
    },
  },
  { keys: ["B"], does: "Backwards or forwards", act: ({ clock }) => clock.setSpeed(-clock.speed.value) },
  { keys: ["L"], does: "Loop", act: ({ clock }) => (clock.loops.value = !clock.loops.value) },
  {
    keys: ["I", "O", "X"],
    does: "Play only from here, only up to here, or all",
    act: ({ clock }, which) =>
      which < 2 ? clock.mark(which ? "to" : "from", clock.time.value) : (clock.marks.value = {}),
  },
  {
    keys: ["F"],
    does: "Follow the selected object, or stop",
    isLive: true,
    act: (player) => {
      const wanted = player.selected.value === undefined ? "auto" : `object:${player.selected.value}`;
      player.startFollowing(player.follow.value === wanted ? "auto" : wanted);
    },
  },
  { keys: ["R"], does: "Reset the camera", isLive: true, act: (player) => player.resetCamera() },
  {
    keys: ["1", "2", "3"],
    does: "From the side, the end or above",
    isAlwaysOn: true,
    act: ({ orbit }, which) => (orbit.value = { ...orbit.value, ...ANGLES[which], pan: HOME.pan }),
  },
  {
    keys: ["[", "]"],
    does: "Orbit left or right",
    isAlwaysOn: true,
    act: ({ orbit }, which) =>
      (orbit.value = { ...orbit.value, bearing: orbit.value.bearing + (which ? 15 : -15) }),
  },
  {
    keys: ["−", "+"],
    does: "Zoom out or in",
    isAlwaysOn: true,
    isLive: true,
    act: ({ orbit, chart, current }, which) => {
      if (current.value?.replay.log.swarm) chart.value = zoomed(chart.value, which ? 1.25 : 0.8);
      else orbit.value = { ...orbit.value, distance: orbit.value.distance * (which ? 0.8 : 1.25) };
    },
  },
  {
    keys: ["T", "C", "N"],
    does: "Trails, contacts or labels",
    act: (player, which) => player.toggleOverlay((["trails", "contacts", "labels"] as const)[which]),
  },
  { keys: ["P"], does: "Plots", act: (_, __, panels) => panels.togglePlots() },
  {
    keys: ["G"],
    does: "Ghosts or side by side",
    act: ({ layout }) => (layout.value = layout.value === "side" ? "ghosts" : "side"),
  },
  {
    keys: ["PageUp", "PageDown"],
    does: "The replay before or after",
    act: (player, which) => player.browse(which ? 1 : -1),
  },
  { keys: ["D"], does: "Dark or light", isLive: true, act: ({ theme }) => toggleTheme(theme) },
  {
    keys: ["Escape"],
    does: "Select nothing",
    isLive: true,
    isAlwaysOn: true,
    act: ({ selected }) => (selected.value = undefined),
  },
  {
    keys: ["?"],
    does: "This list",
    isLive: true,
    isAlwaysOn: true,
    act: (_, __, { dialog }) => (dialog.value = "keys"),
  },
];

/** `drive/keys.ts` acts on these. */
const DRIVING: Shortcut[] = [
  { keys: ["Space"], does: "Pause or go on" },
  { keys: ["Backspace"], does: "Start again" },
];

const NAMES: Partial<Record<string, string>> = {
  " ": "Space",
  ArrowLeft: "←",
  ArrowRight: "→",
  ArrowUp: "↑",
  ArrowDown: "↓",
  "-": "−",
  "=": "+",
};

export function shortcutsFor(isDriving: boolean, watcher?: Watcher): Shortcut[] {
  if (!watcher) return isDriving ? [...DRIVING, ...SHORTCUTS.filter((it) => it.isAlwaysOn)] : SHORTCUTS;
  return [
    { keys: ["Space"], does: "Pause or go on", act: () => watcher.toggle() },
    { keys: ["→"], does: "One step", act: () => watcher.step() },
    { keys: ["Backspace"], does: "Start again", act: () => watcher.start() },
    { keys: ["N"], does: "Legend", act: (player) => player.toggleOverlay("labels") },
    ...SHORTCUTS.filter((it) => it.isLive),
  ];
}

/** Returns a function that stops it. */
export function listenForKeys(player: Player, panels: Panels, shortcuts: Shortcut[]): () => void {
  const press = (event: KeyboardEvent): void => {
    const name = NAMES[event.key] ?? (event.key.length === 1 ? event.key.toUpperCase() : event.key);
    const key = event.shiftKey && /[←→]/.test(name) ? `Shift ${name}` : name;
    const shortcut = shortcuts.find(({ keys }) => keys.includes(key));
    if (!shortcut?.act || event.ctrlKey || event.metaKey || event.altKey || isSpokenFor(event.target, name))
      return;
    event.preventDefault();
    shortcut.act(player, shortcut.keys.indexOf(key), panels);
  };
  // A button that was clicked must not take the next Space. One that was reached with Tab must.
  const letGo = ({ target, detail }: MouseEvent): void => {
    if (detail > 0 && target instanceof Element)
      target.closest<HTMLElement>("button, [type=checkbox]")?.blur();
  };
  const stop = new AbortController();
  addEventListener("keydown", press, { signal: stop.signal });
  addEventListener("click", letGo, { signal: stop.signal, capture: true });
  return () => stop.abort();
}

/** Whether the control in focus has a use of its own for a key. */
function isSpokenFor(target: EventTarget | null, key: string): boolean {
  if (document.querySelector("dialog[open]")) return true;
  if (!(target instanceof Element) || target.matches(".scrubber")) return false;
  if (target.matches("[type=range]")) return /[←→↑↓]|Home|End|Page/.test(key);
  if (target.matches("button, summary, [type=checkbox], [type=color]")) return key === "Space";
  return target.matches("input, select");
}

export function KeysDialog({
  shortcuts,
  isMap,
  onClose,
}: {
  shortcuts: Shortcut[];
  isMap: boolean;
  onClose: () => void;
}): VNode {
  return (
    <Dialog title="Shortcuts" onClose={onClose}>
      <p>
        {isMap
          ? "Drag to pan, and scroll or pinch to zoom. Click a rover "
          : "Drag to orbit, scroll or pinch to zoom, and drag with the right button or two fingers to pan. Click an object "}
        to select it, or double-click to follow it.
      </p>
      <dl class="keys">
        {shortcuts.map(({ keys, does }) => (
          <>
            <dt>
              {keys.map((key) => (
                <kbd key={key}>{key}</kbd>
              ))}
            </dt>
            <dd>{does}</dd>
          </>
        ))}
      </dl>
    </Dialog>
  );
}
