import type { VNode } from "preact";
import { useMemo, useRef, useState } from "preact/hooks";

import { qrCode } from "../export/qr";
import { hasToken, linkTo } from "../state/link";
import type { Player } from "../state/player";
import { Dialog, Switch } from "./controls";

export function ShareDialog({ player, onClose }: { player: Player; onClose: () => void }): VNode {
  const [hasTime, setHasTime] = useState(true);
  const [copied, setCopied] = useState<string>();
  const field = useRef<HTMLInputElement>(null);
  const link = useMemo(() => linkTo(player, hasTime), [hasTime]);
  const [code, caveat] = [!hasToken() && qrCode(link), whyNotPublic(player)];
  const copy = async (): Promise<void> => {
    field.current?.select();
    await navigator.clipboard.writeText(link);
    setCopied(link);
  };
  return (
    <Dialog title="A link to this view" onClose={onClose}>
      <div class="row">
        <input
          ref={field}
          readOnly
          aria-label="Link"
          value={link}
          onFocus={(event) => event.currentTarget.select()}
        />
        {/* Where the page may not write to the clipboard, the link is left selected. */}
        <button onClick={() => void copy().catch(() => undefined)}>
          {copied === link ? "Copied" : "Copy"}
        </button>
      </div>
      <Switch label="Paused at this moment" value={hasTime} onChange={setHasTime} />
      {code && (
        <svg
          class="qr"
          role="img"
          aria-label="QR code"
          viewBox={`0 0 ${code.side} ${code.side}`}
          shape-rendering="crispEdges"
        >
          <rect width="100%" height="100%" fill="white" />
          <path d={code.path} fill="black" />
        </svg>
      )}
      {caveat && <p class="hint">{caveat}</p>}
    </Dialog>
  );
}

/** Why a link would not show others what the user sees, if it would not. */
export function whyNotPublic({ library }: Player): string | undefined {
  if (hasToken()) {
    return "Keep this link to yourself: it has the token, with which any user of this computer can see all that is served, and steer a study. For others, use “rabbitstew export”.";
  }
  if (library.shown.value.some(({ replay }) => !replay.source.isLinkable)) {
    return "A link cannot carry your own files. Put the log on a web server, and open it with ?log= and its address.";
  }
  if (
    location.protocol.startsWith("http") &&
    !["127.0.0.1", "localhost", "[::1]"].includes(location.hostname)
  ) {
    return undefined;
  }
  return "This link works only on this computer. For others, put a page from “rabbitstew export” on a web server.";
}
