import {
  ArrowLeft,
  FolderOpen,
  Keyboard,
  Maximize,
  Moon,
  PanelRight,
  QrCode,
  Sun,
  TriangleAlert,
} from "lucide-preact";
import type { VNode } from "preact";

import type { Driver } from "../drive/driver";
import { CARDS } from "../gallery/cards";
import { colorOf, type Styled } from "../replay/replay";
import { hasAddress } from "../state/link";
import type { Player } from "../state/player";
import { toggleTheme } from "../state/theme";
import type { Panels } from "./panels";
import { IconButton, Swatch } from "./controls";

export function Header({
  player,
  driver,
  isLive,
  panels,
  hasReport,
  hasGallery,
  onChoose,
}: {
  player: Player;
  driver?: Driver;
  isLive: boolean;
  panels: Panels;
  hasReport: boolean;
  hasGallery: boolean;
  onChoose: () => void;
}): VNode {
  const [current, isDark] = [player.current.value, player.theme.value === "dark"];
  const isDriving = !!driver?.isDriving.value;
  const isPlayer = !isDriving && !isLive;
  const warnings = isPlayer ? (current?.replay.log.warnings.length ?? 0) : 0;
  const fillScreen = (): void =>
    void (document.fullscreenElement
      ? document.exitFullscreen()
      : document.documentElement.requestFullscreen());
  const hasPanel = panels.tab.value !== undefined;
  return (
    <header>
      {hasGallery && (
        <a class="back" href={CARDS}>
          <ArrowLeft size={18} aria-hidden="true" /> Gallery
        </a>
      )}
      <div class="about">
        <h1>{current?.replay.title ?? "Rabbitstew"}</h1>
        {current && isPlayer && <Scores styled={current} />}
      </div>
      {hasReport && <a href="report">Report</a>}
      {driver && !isDriving && (
        <button class="again" onClick={() => void driver.start()}>
          Drive again
        </button>
      )}
      {warnings > 0 && (
        <IconButton
          icon={TriangleAlert}
          class="warning"
          label={warnings === 1 ? "1 warning" : `${warnings} warnings`}
          onClick={() => (panels.tab.value = "Replays")}
        />
      )}
      {isPlayer && <IconButton icon={FolderOpen} label="Open files" onClick={onChoose} />}
      {current && isPlayer && !driver && hasAddress() && (
        <IconButton icon={QrCode} label="Share" onClick={() => (panels.dialog.value = "share")} />
      )}
      <IconButton
        icon={isDark ? Sun : Moon}
        label={isDark ? "Light theme" : "Dark theme"}
        shortcut={isDriving ? undefined : "D"}
        onClick={() => toggleTheme(player.theme)}
      />
      <IconButton
        icon={Keyboard}
        label="Shortcuts"
        shortcut="?"
        class="roomy"
        onClick={() => (panels.dialog.value = "keys")}
      />
      {document.fullscreenEnabled && <IconButton icon={Maximize} label="Full screen" onClick={fillScreen} />}
      {!isDriving && (
        <IconButton
          icon={PanelRight}
          label="Panel"
          pressed={hasPanel}
          onClick={() => (panels.tab.value = hasPanel ? undefined : "Replays")}
        />
      )}
    </header>
  );
}

function Scores({ styled }: { styled: Styled }): VNode {
  return (
    <ul class="scores" aria-label="Contestants">
      {styled.replay.contestants.slice(0, 6).map((contestant) => (
        <li>
          <Swatch color={colorOf(contestant, styled)} />
          <span>{contestant.name}</span> <b>{contestant.score?.toFixed(3)}</b>
        </li>
      ))}
    </ul>
  );
}
