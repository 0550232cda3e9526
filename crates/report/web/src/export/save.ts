import { download } from "../download";
import type { Replay } from "../replay/replay";

/** Hands a file to the user, named after the replay's own. */
export function save(blob: Blob, { source }: Replay, ending: string): void {
  const name = source.name.split(/[?#]/)[0].split("/").at(-1) ?? "";
  const stem =
    name
      .replace(/\.json\b/i, "")
      .replace(/[^\p{L}\p{N}_-]+/gu, "-")
      .slice(0, 100) || "replay";
  download(blob, stem + ending);
}
