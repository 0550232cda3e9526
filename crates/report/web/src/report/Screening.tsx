import type { VNode } from "preact";
import { useEffect, useRef } from "preact/hooks";

import type { Theme } from "../stage/view";

/** The viewer that plays a report's replays. */
export interface Player {
  address: string;
  theme: Theme;
  /** The replays that a report's file has room for. A live report's server has them all. */
  carried?: ReadonlySet<string>;
}

export function canPlay({ carried }: Player, replay: string | null): boolean {
  return replay !== null && (carried?.has(replay) ?? true);
}

interface Props {
  title: string;
  player: Player;
  replay: string;
  /** A running study gets new replays, which the viewer learns of when it is loaded again for a new version. */
  version?: number;
}

/** Plays a replay, or says where it is. */
export function Screening(props: Props): VNode {
  if (canPlay(props.player, props.replay)) return <Frame {...props} />;
  return (
    <p class="absent" role="status">
      This file has no room for the replay <code>{props.replay}</code>. To watch every replay from the report,
      run <code>rabbitstew view</code> on the results folder.
    </p>
  );
}

function Frame({ title, player: { address, theme, carried }, replay, version }: Props): VNode {
  const frame = useRef<HTMLIFrameElement>(null);
  const page = carried ? address : `${address}?version=${version ?? 0}`;
  useEffect(() => {
    const link = `${page}#show=${encodeURIComponent(replay)}&theme=${theme}`;
    // Replaced, so that the Back button does not step through replays.
    frame.current?.contentWindow?.location.replace(new URL(link, location.href));
  }, [page, replay, theme]);
  return <iframe ref={frame} title={title} allow="fullscreen" />;
}
