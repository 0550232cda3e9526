import { FolderOpen, X } from "lucide-preact";
import type { VNode } from "preact";
import { useEffect, useMemo, useRef, useState } from "preact/hooks";

import type { Driver } from "../drive/driver";
import type { Watcher } from "../live/watcher";
import type { Player } from "../state/player";
import { Panels } from "./panels";
import { IconButton } from "./controls";
import { DriveBar } from "./drive/DriveBar";
import { DrivePanel } from "./drive/DrivePanel";
import { Notice } from "./drive/Notice";
import { Header } from "./Header";
import { Panel } from "./panel/Panel";
import { Plots } from "./plots/Plots";
import { Screen } from "./Screen";
import { ShareDialog } from "./ShareDialog";
import { KeysDialog, listenForKeys, shortcutsFor } from "./shortcuts";
import { LiveBar, LiveNotice, LivePanel } from "./swarm/Live";
import { Transport } from "./Transport";

/** The controls of a `watcher` take the place of the player's. So do a `driver`'s, except while its replay is watched. */
export function App({
  player,
  driver,
  watcher,
  hasReport,
  hasGallery,
}: {
  player: Player;
  driver?: Driver;
  watcher?: Watcher;
  hasReport: boolean;
  hasGallery: boolean;
}): VNode {
  const { library } = player;
  const panels = useMemo(() => new Panels(library.sources.peek().length, !!watcher), []);
  const chooser = useRef<HTMLInputElement>(null);
  const [isDragging, setDragging] = useState(false);
  const isDriving = !!driver?.isDriving.value;
  const isPlayer = !isDriving && !watcher;
  const shortcuts = useMemo(() => shortcutsFor(isDriving, watcher), [isDriving]);
  useEffect(() => listenForKeys(player, panels, shortcuts), [shortcuts]);

  const choose = (): void => chooser.current?.click();
  const take = (files: FileList | null | undefined): void => {
    const names = files?.length && isPlayer ? library.add([...files]) : [];
    if (names.length > 0) void player.open(names);
  };
  const drag = (event: DragEvent, isOver: boolean): void => {
    event.preventDefault();
    setDragging(isOver && isPlayer);
  };
  const hasReplay = player.current.value !== undefined;
  const closeDialog = (): void => (panels.dialog.value = undefined);

  return (
    <div
      class={isDragging ? "app dragging" : "app"}
      onDragOver={(event) => drag(event, true)}
      onDragLeave={(event) => drag(event, false)}
      onDrop={(event) => {
        drag(event, false);
        take(event.dataTransfer?.files);
      }}
    >
      <Header
        player={player}
        driver={driver}
        isLive={!!watcher}
        panels={panels}
        hasReport={hasReport}
        hasGallery={hasGallery}
        onChoose={choose}
      />
      <main aria-busy={library.isLoading.value || (driver ?? watcher)?.phase.value === "loading"}>
        <Screen
          player={player}
          aspect={isPlayer && hasReplay ? panels.exportAspect : undefined}
          onPickRover={() => panels.showRover()}
        />
        {watcher && <LiveNotice watcher={watcher} />}
        {driver && isDriving && <Notice driver={driver} />}
        {isPlayer && library.isLoading.value && (
          <p class="reading" role="status">
            Reading…
          </p>
        )}
        {isPlayer && !hasReplay && !library.isLoading.value && (
          <div class="welcome">
            <p>Drop a replay here, or several to compare them.</p>
            <button class="primary" onClick={choose}>
              <FolderOpen size={18} aria-hidden="true" /> Choose files
            </button>
            <p class="hint">
              Logs of Rabbitstew or Review, with any mesh files that they name. They stay on this device.
            </p>
          </div>
        )}
        {isPlayer && library.faults.value.length > 0 && (
          <div class="faults" role="alert">
            <div>
              {library.faults.value.map((fault) => (
                <p key={fault}>{fault}</p>
              ))}
            </div>
            <IconButton icon={X} label="Dismiss" onClick={() => (library.faults.value = [])} />
          </div>
        )}
      </main>
      {watcher && (
        <>
          <LivePanel player={player} watcher={watcher} isHidden={!panels.tab.value} />
          <LiveBar player={player} watcher={watcher} />
        </>
      )}
      {driver && isDriving && (
        <>
          <DrivePanel driver={driver} />
          <DriveBar driver={driver} />
        </>
      )}
      {isPlayer && (
        <>
          <Panel player={player} panels={panels} />
          {hasReplay && panels.hasPlots.value && <Plots player={player} />}
          {hasReplay && <Transport player={player} panels={panels} />}
        </>
      )}
      {panels.dialog.value === "share" && <ShareDialog player={player} onClose={closeDialog} />}
      {panels.dialog.value === "keys" && (
        <KeysDialog
          shortcuts={shortcuts}
          isMap={!!player.current.value?.replay.log.swarm}
          onClose={closeDialog}
        />
      )}
      <input
        ref={chooser}
        type="file"
        multiple
        hidden
        onChange={({ currentTarget }) => {
          take(currentTarget.files);
          currentTarget.value = "";
        }}
      />
    </div>
  );
}
