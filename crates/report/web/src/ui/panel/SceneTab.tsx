import type { VNode } from "preact";

import type { Scene } from "../../log/format";
import { fromHex } from "../../replay/look";
import type { Follow, Scenery } from "../../stage/view";
import type { Player } from "../../state/player";
import { Choice, ColorField, Slider, Switch } from "../controls";

const GROUNDS: [Scenery["ground"], string][] = [
  ["squares", "Squares"],
  ["plain", "Plain"],
  ["none", "None"],
];
/** Any other object is followed by way of the Objects tab. */
const MOST_OBJECTS = 300;

export function SceneTab({ player }: { player: Player }): VNode {
  const [scenery, overlays] = [player.scenery.value, player.overlays.value];
  const set = (change: Scene): void =>
    void (player.sceneChanges.value = { ...player.sceneChanges.value, ...change });
  const background = (
    <ColorField
      label="Background"
      value={scenery.background}
      onChange={(hex) => set({ background: fromHex(hex) })}
    />
  );
  const ground = (
    <ColorField
      label="Ground colour"
      value={scenery.groundColor}
      onChange={(hex) => set({ groundColor: fromHex(hex) })}
    />
  );
  const undo = Object.keys(player.sceneChanges.value).length > 0 && (
    <button onClick={() => (player.sceneChanges.value = {})}>Undo these changes</button>
  );
  if (player.current.value?.replay.log.swarm) {
    return (
      <>
        <Switch label="Legend" value={overlays.labels} onChange={() => player.toggleOverlay("labels")} />
        {background}
        {ground}
        {undo}
      </>
    );
  }
  return (
    <>
      <h2>Camera</h2>
      <Choice
        label="Follow"
        value={player.follow.value}
        options={subjects(player)}
        onChange={(it) => player.startFollowing(it)}
      />
      <h2>Draw</h2>
      <Switch label="Labels" value={overlays.labels} onChange={() => player.toggleOverlay("labels")} />
      <Switch label="Trails" value={overlays.trails} onChange={() => player.toggleOverlay("trails")} />
      <Switch
        label="Contact forces"
        value={overlays.contacts}
        onChange={() => player.toggleOverlay("contacts")}
      />
      <Switch label="Spin marks" value={overlays.spin} onChange={() => player.toggleOverlay("spin")} />
      <Switch label="Shades" value={overlays.shades} onChange={() => player.toggleOverlay("shades")} />
      <h2>Surroundings</h2>
      {background}
      <Choice
        label="Ground"
        value={scenery.ground}
        options={GROUNDS}
        onChange={(ground) => set({ ground })}
      />
      {ground}
      <Switch label="Water" value={scenery.water} onChange={(water) => set({ water })} />
      <h2>Light</h2>
      <Slider
        label="Direction"
        min={-180}
        max={180}
        step={1}
        value={scenery.lightBearing}
        onChange={(it) => set({ lightBearing: it })}
      />
      <Slider
        label="Height"
        min={10}
        max={89}
        step={1}
        value={scenery.lightHeight}
        onChange={(it) => set({ lightHeight: it })}
      />
      <Slider
        label="Brightness"
        min={0.2}
        max={2}
        step={0.05}
        value={scenery.brightness}
        onChange={(it) => set({ brightness: it })}
      />
      <Switch label="Shadows" value={scenery.shadows} onChange={(shadows) => set({ shadows })} />
      {undo}
    </>
  );
}

function subjects({ current, follow }: Player): [Follow, string][] {
  const { contestants = [], parts = [] } = current.value?.replay ?? {};
  const objects = parts
    .filter((it) => it.owner === it.index)
    .map((it): [Follow, string] => [`object:${it.name}`, it.label]);
  return [
    ["auto", "The action"],
    ["nothing", "Nothing"],
    ...contestants.flatMap(({ name, path }, index): [Follow, string][] =>
      path ? [[`contestant:${index}`, `All of ${name}`]] : [],
    ),
    ...objects.filter(([key], index) => index < MOST_OBJECTS || key === follow.value),
  ];
}
