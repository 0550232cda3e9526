import { FolderOpen, Keyboard, Moon, PanelRight, QrCode, Sun } from "lucide-preact";
import type { VNode } from "preact";

import { colorOf, type Dressed } from "../replay/plots";
import type { Player } from "../state/player";
import { toggleTheme } from "../state/theme";
import type { Chrome } from "./chrome";
import { IconButton, Swatch } from "./controls";

export function Header({
  player,
  chrome,
  onChoose,
}: {
  player: Player;
  chrome: Chrome;
  onChoose: () => void;
}): VNode {
  const [current, isDark] = [player.current.value, player.theme.value === "dark"];
  const hasPanel = chrome.tab.value !== undefined;
  return (
    <header>
      <div class="about">
        <h1>{current?.replay.title ?? "Rabbitstew"}</h1>
        {current && <Scores dressed={current} />}
      </div>
      <IconButton icon={FolderOpen} label="Open files" onClick={onChoose} />
      {current && <IconButton icon={QrCode} label="Share" onClick={() => (chrome.dialog.value = "share")} />}
      <IconButton
        icon={isDark ? Sun : Moon}
        label={isDark ? "Light theme" : "Dark theme"}
        shortcut="D"
        onClick={() => toggleTheme(player.theme)}
      />
      <IconButton
        icon={Keyboard}
        label="Shortcuts"
        shortcut="?"
        class="roomy"
        onClick={() => (chrome.dialog.value = "keys")}
      />
      <IconButton
        icon={PanelRight}
        label="Panel"
        pressed={hasPanel}
        onClick={() => (chrome.tab.value = hasPanel ? undefined : "Replays")}
      />
    </header>
  );
}

function Scores({ dressed: { replay, looks } }: { dressed: Dressed }): VNode {
  return (
    <ul class="scores" aria-label="Contestants">
      {replay.contestants.slice(0, 6).map((contestant) => (
        <li>
          <Swatch color={colorOf(contestant, looks)} />
          <span>{contestant.name}</span> <b>{contestant.score?.toFixed(3)}</b>
        </li>
      ))}
    </ul>
  );
}
