import type { VNode } from "preact";

import type { Player } from "../../state/player";
import { type Panels, type Tab, TABS } from "../panels";
import { SwarmTab } from "../swarm/SwarmTab";
import { ExportTab } from "./ExportTab";
import { ObjectsTab } from "./ObjectsTab";
import { ReplaysTab } from "./ReplaysTab";
import { SceneTab } from "./SceneTab";

export function Panel({ player, panels }: { player: Player; panels: Panels }): VNode {
  const [tab, current] = [panels.tab.value, player.current.value];
  const swarm = current?.replay.log.swarm;
  const labelOf = (name: Tab): string => (swarm && name === "Objects" ? "Swarm" : name);
  return (
    <aside hidden={!tab}>
      <div role="tablist">
        {TABS.map((name) => (
          <button
            key={name}
            role="tab"
            aria-selected={name === tab}
            onClick={() => (panels.tab.value = name)}
          >
            {labelOf(name)}
          </button>
        ))}
      </div>
      <div role="tabpanel" aria-label={tab && labelOf(tab)}>
        {tab === "Replays" && <ReplaysTab player={player} />}
        {tab === "Objects" && current && !swarm && <ObjectsTab player={player} styled={current} />}
        {tab === "Objects" && swarm && <SwarmTab player={player} replay={current.replay} swarm={swarm} />}
        {tab === "Scene" && <SceneTab player={player} />}
        {/* Kept alive, so that its settings last and a video goes on being made. */}
        <div hidden={tab !== "Export"}>
          {current && <ExportTab player={player} size={panels.exportSize} styled={current} />}
        </div>
        {!current && tab !== "Replays" && tab !== "Scene" && <p class="hint">No replay is open.</p>}
      </div>
    </aside>
  );
}
