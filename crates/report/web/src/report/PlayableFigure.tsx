import type { VNode } from "preact";
import { useEffect, useMemo, useRef, useState } from "preact/hooks";

import { type Figure, type Point, pointsOf } from "./data";
import { draw } from "./draw";
import { Captioned } from "./Figures";
import { saveCsv } from "./files";
import { type Pick, Picker } from "./picking";
import { canPlay, type Player, Screening } from "./Screening";

/**
 * A figure with a player beside it for the point that is chosen. A browser draws only so many pictures in 3D,
 * so only one figure of a page `isPlaying`.
 */
export function PlayableFigure(props: {
  figure: Figure;
  condition?: number;
  player: Player;
  isPlaying: boolean;
  onPlay: () => void;
}): VNode | null {
  const { figure, condition, player } = props;
  const [holder, stall] = [useRef<HTMLDivElement>(null), useRef<HTMLDivElement>(null)];
  const points = useMemo(
    () => pointsOf(figure, condition).map((it) => ({ ...it, isPlayable: canPlay(player, it.replay) })),
    [figure, condition],
  );
  const [picker, drawings] = [useRef<Picker>(undefined), useRef(0)];
  // Its version is that of the drawing in which it was picked: a running study must not interrupt the replay.
  const [picked, setPicked] = useState<Pick & { version: number }>();
  const [pointedAt, setPointedAt] = useState("");
  const chosen = props.isPlaying ? picked : undefined;

  useEffect(() => {
    if (!holder.current) return;
    const [svg, focused, version] = [draw(figure, points), picker.current?.focused, ++drawings.current];
    holder.current.replaceChildren(svg);
    picker.current = new Picker(svg, (pick) => {
      setPicked({ ...pick, version });
      props.onPlay();
    });
    if (focused) picker.current.refocus(focused);
  }, [points]);
  useEffect(() => picker.current?.mark(chosen), [points, chosen]);
  useEffect(() => {
    if (chosen) stall.current?.scrollIntoView({ block: "nearest" });
  }, [chosen]);
  if (points.length === 0) return null;

  // A tooltip comes late, and not at all for the keyboard.
  const point = ({ target }: Event): void =>
    setPointedAt((target instanceof Element && target.querySelector(":scope > title")?.textContent) || "");
  const leave = (): void => setPointedAt("");
  return (
    <div class="playable">
      <Captioned title={figure.title} caption={figure.caption} onCsv={() => saveCsv(figure, points)}>
        <div ref={holder} onPointerOver={point} onPointerLeave={leave} onFocusIn={point} onFocusOut={leave} />
        <p class="values">{pointedAt || (picker.current?.focused ?? chosen)?.name}</p>
      </Captioned>
      <div ref={stall} class="stall">
        {chosen?.replay ? (
          <Screening
            title={`Replay from ${figure.title}`}
            player={player}
            replay={chosen.replay}
            version={chosen.version}
          />
        ) : chosen ? (
          <p class="absent" role="status">
            The study has kept no replay of this robot. Of a large archive, it films only the best.
          </p>
        ) : (
          <p class="hint">{invitation(figure, points)}</p>
        )}
      </div>
    </div>
  );
}

function invitation({ kind }: Figure, points: Point[]): string {
  const playable = points.filter((it) => it.isPlayable).length;
  if (playable === 0)
    return "This file has no room for these replays. “rabbitstew view” on the results folder plays them.";
  const cell = playable === points.length ? "a cell" : `one of the ${playable} cells with a dot`;
  const target = kind === "archive" ? cell : kind === "front" ? "a solid dot" : "a picture";
  return `Click ${target} to watch that robot, or reach it with Tab and the arrows, and press Enter.`;
}
